"""A frame as VMC's messages."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg

from puppet.links.vmc.names import (
    APPLY,
    BONE,
    OK,
    PLACE_SIGNS,
    PRESETS,
    ROOT,
    TIME,
    TURN_SIGNS,
    VALUE,
)
from puppet.mpeg4 import AU_PER_DEGREE, RADIANS_PER_AU, Floats, Frame, low_level, rotation_matrix
from puppet.mpeg4.arkit import ARKIT_NAMES, to_arkit
from puppet.mpeg4.presets import preset_weights
from puppet.mpeg4.rest_pose import RestBone, RestPose
from puppet.mpeg4.rotation import EYE_TURNS, HEAD_TURNS, convert_to_quaternion
from puppet.mpeg4.units import HEAD_PLACE, METRES_PER_ES

_OPTIONS = {"shapes": ("arkit", "vrm"), "names": ("camel",), "bones": ("normalised", "normalized")}
# Some receivers move a bone to its position, so without a VRM these are an ordinary avatar's.
_DEFAULT_REST_POSE = {
    name: RestBone(np.array(position), np.eye(3), np.eye(3))
    for name, position in {
        "head": (0, 0.075, 0.01),
        "leftEye": (0.02, 0.06, 0.02),
        "rightEye": (-0.02, 0.06, 0.02),
    }.items()
}
_MOST_GAZE = 15 * AU_PER_DEGREE  # a drawn iris slides out of its eye beyond this
_A_BUNDLE = 22  # messages, which fit one Ethernet frame


class Encoder:
    def __init__(self, query: str) -> None:
        options = parse_qsl(query.lower(), keep_blank_values=True)
        if any(value not in _OPTIONS.get(key, ()) for key, value in options):
            raise ValueError(
                "its options are ?shapes=arkit, ?shapes=vrm, ?names=camel and ?bones=normalised"
            )
        self._options = dict(options)

    def __call__(
        self, frame: Frame, seconds: float, rest_pose: RestPose | None = None
    ) -> list[bytes]:
        messages, packets = list(self._messages(frame, seconds, rest_pose or RestPose({}))), []
        for first in range(0, len(messages), _A_BUNDLE):
            bundle = OscBundleBuilder(IMMEDIATELY)
            for message in messages[first : first + _A_BUNDLE]:
                bundle.add_content(message)
            packets.append(bundle.build().dgram)
        return packets

    def _messages(self, frame: Frame, seconds: float, rest_pose: RestPose) -> Iterator[OscMessage]:
        faps, weights = low_level(frame), dict[str, float]()
        yield build_msg(OK, 1)
        yield build_msg(TIME, float(seconds))
        yield _build_pose(ROOT, "root", faps[HEAD_PLACE] * METRES_PER_ES, np.eye(3))
        angles = {"head": faps[HEAD_TURNS]} | {
            f"{side}Eye": np.clip([*faps[EYE_TURNS[side[0]]], 0], -_MOST_GAZE, _MOST_GAZE)
            for side in ("left", "right")
        }
        for name, default in _DEFAULT_REST_POSE.items():
            position, parent_rotation, rest_rotation = rest_pose.bones.get(name, default)
            rotation = rotation_matrix(*angles[name] * RADIANS_PER_AU)
            if "bones" in self._options:
                position = parent_rotation @ position
            else:
                rotation = parent_rotation.T @ rotation @ rest_rotation
            yield _build_pose(BONE, _capitalise(name), position, rotation)
        # An avatar that has both sets would move twice as far.
        shape_set = self._options.get("shapes", "arkit" if rest_pose.is_perfect_sync else "both")
        if shape_set != "arkit":
            presets = preset_weights(frame)
            weights |= {name: float(presets[own]) for own, name in PRESETS.items()}
        if shape_set != "vrm":
            # Names are case-sensitive, and perfect sync avatars spell them as JawOpen.
            names = ARKIT_NAMES if "names" in self._options else map(_capitalise, ARKIT_NAMES)
            weights |= zip(names, to_arkit(faps).clip(0, 1).tolist(), strict=True)
        for name, weight in weights.items():
            yield build_msg(VALUE, [name, weight])
        yield build_msg(APPLY, [])


def _capitalise(name: str) -> str:
    return name[0].upper() + name[1:]


def _build_pose(address: str, name: str, position: Floats, rotation: Floats) -> OscMessage:
    numbers = np.r_[position * PLACE_SIGNS, convert_to_quaternion(rotation) * TURN_SIGNS] + 0.0
    return build_msg(address, [name, *numbers.tolist()])
