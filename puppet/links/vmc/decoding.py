"""VMC's messages as frames."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from pythonosc.osc_message import OscMessage, ParseError

from puppet.links.vmc.names import (
    APPLY,
    BONE,
    EYE_TARGET,
    PLACE_SIGNS,
    PRESETS,
    ROOT,
    TURN_SIGNS,
    VALUE,
)
from puppet.mpeg4 import (
    EXPRESSIONS,
    RADIANS_PER_AU,
    VISEMES,
    Floats,
    Frame,
    rotation_angles,
)
from puppet.mpeg4.arkit import ARKIT_NAMES, from_arkit
from puppet.mpeg4.rotation import EYE_TURNS, HEAD_TURNS, quaternion_matrix
from puppet.mpeg4.units import HEAD_PLACE, METRES_PER_ES

# Its address, and the types that it must start with. Any more are of kinds that OSC 1.0 has.
_WANTED = {
    address.encode(): re.compile(rb"[^\0]+\0{1,4},%s[sfidhTFN]*\0" % types)
    for address, types in (
        (VALUE, b"s[fid]"),
        (BONE, b"s[fid]{7}"),
        (ROOT, b"s[fid]{7}"),
        (EYE_TARGET, b"[fid]{4}"),
    )
}
_BUNDLE, _BUNDLE_HEADER, _DEEPEST = b"#bundle\0", 16, 8
_SPINE = ("hips", "spine", "chest", "upperchest", "neck", "head")
_EYES = {"lefteye": EYE_TURNS["l"], "righteye": EYE_TURNS["r"]}
_LOOKS = {
    "lookLeft": ("OutLeft", "InRight"), "lookRight": ("InLeft", "OutRight"),
    "lookUp": ("UpLeft", "UpRight"), "lookDown": ("DownLeft", "DownRight"),
}  # fmt: skip
_AS_ARKIT = {name: tuple(f"eyeLook{way}" for way in ways) for name, ways in _LOOKS.items()}
_AS_ARKIT |= {f"blink{side}": (f"eyeBlink{side}",) for side in ("Left", "Right")}
_AS_ARKIT |= {"blink": ("eyeBlinkLeft", "eyeBlinkRight")}
# VRM 0.x's names, VRM 1.0's, and ARKit's, in lower case.
_OWN = {name.lower(): name for name in (*ARKIT_NAMES, *PRESETS, *_LOOKS)}
_OWN |= {name.lower(): own for own, name in PRESETS.items()} | {"ee": "e"}
_IN_MOUTH = np.array([name.startswith(("jaw", "mouth")) for name in ARKIT_NAMES])
_MOST, _FUN = 10.0, 0.6
_MAX_POSITION_M = 1e4
_MAX_LEAN_M = 0.5  # a root that starts further from the origin has been placed in a scene
# No performer turns a joint so far, so the rotation must include the avatar's own rest pose.
_MAX_EYE_ANGLE = math.radians(60)
_MAX_SPINE_ANGLE = math.radians(85)


class Decoder:
    def __init__(self) -> None:
        self._weights: dict[str, float] = {}
        self._turns: dict[str, Floats] = {}
        self._applied = dict(self._weights)
        self._unshown: set[str] = set()  # bones that have turned since the last frame
        self._rest_rotations: dict[str, Floats] | None = None
        self._eye_target: Floats | None = None
        self._origin: Floats | None = None
        self._position: Floats = np.zeros(3)

    def __call__(self, packet: bytes) -> list[Frame]:
        """A message that cannot be used is skipped. A bundle that is cut off is dropped whole."""
        frames = []
        for address, name, value in list(_messages(packet)):
            if address == VALUE and name in _OWN:
                self._weights[_OWN[name]] = value
            elif address == EYE_TARGET:
                self._eye_target = value
            elif address == ROOT:
                if self._origin is None:
                    self._origin = value * (np.linalg.norm(value) > _MAX_LEAN_M)
                self._position = value - self._origin
            elif address == APPLY:
                self._applied = dict(self._weights)
                frames.append(self._frame())
            elif address == BONE and name in (*_SPINE, *_EYES):
                if name in self._unshown:  # a sender with no shapes never applies them
                    frames.append(self._frame())
                self._turns[name] = value
                self._unshown.add(name)
            if len(frames) > _DEEPEST:
                raise ValueError("it holds too many frames")
        return frames

    def _frame(self) -> Frame:
        """A sender may give the same face both ways, so presets only fill in for ARKit's shapes."""
        self._unshown.clear()
        given = self._applied
        arkit = {name: given.get(name, 0.0) for name in ARKIT_NAMES}
        for preset, names in _AS_ARKIT.items():
            arkit |= {name: max(arkit[name], given.get(preset, 0.0)) for name in names}
        weights = np.array([*arkit.values()])
        faps, unshaped = from_arkit(weights), not weights[_IN_MOUTH].any()
        moods = given | {"happy": max(given.get("happy", 0.0), _FUN * given.get("relaxed", 0.0))}
        visemes, expressions = (
            np.array([moods.get(name, 0.0) for name in names]).clip(0, 1) * unshaped
            for names in (VISEMES, EXPRESSIONS)
        )
        faps[HEAD_PLACE] = self._position / METRES_PER_ES
        self._set_rotations(faps)
        return Frame(faps, visemes, expressions)

    def _set_rotations(self, faps: Floats) -> None:
        if self._rest_rotations is None and "head" in self._turns:
            # VRM 1.0 may send its bones unnormalised. Its first pose then stands for its rest pose.
            is_unnormalised = any(
                _compute_angle(rotation) > (_MAX_EYE_ANGLE if bone in _EYES else _MAX_SPINE_ANGLE)
                for bone, rotation in self._turns.items()
                if bone != "hips"
            )
            self._rest_rotations = dict(self._turns) if is_unnormalised else {}
        rest_rotations = self._rest_rotations or {}
        head, rest_head = (
            reduce(np.matmul, (rotations.get(bone, np.eye(3)) for bone in _SPINE))
            for rotations in (self._turns, rest_rotations)
        )
        faps[HEAD_TURNS] = np.divide(rotation_angles(head @ rest_head.T), RADIANS_PER_AU)
        for eye, channels in _EYES.items():
            if faps[channels].any():
                continue
            if self._eye_target is not None:
                x, y, z = self._eye_target.tolist()
                angles = math.atan2(-y, math.hypot(x, z)), math.atan2(x, z)
            elif eye in self._turns:
                if rest_rotations:
                    rest_rotations.setdefault(eye, self._turns[eye])
                rotation = self._turns[eye] @ rest_rotations.get(eye, np.eye(3)).T
                angles = rotation_angles(rest_head @ rotation @ rest_head.T)[:2]
            else:
                continue
            faps[channels] = np.divide(angles, RADIANS_PER_AU)


def _compute_angle(rotation: Floats) -> float:
    return math.acos(min(max((rotation.trace() - 1) / 2, -1), 1))


def _messages(packet: bytes, depth: int = 0) -> Iterator[tuple[str, str, Any]]:
    """python-osc's own reader of bundles never returns from one with a negative size."""
    if packet.startswith(_BUNDLE):
        place = _BUNDLE_HEADER
        while place != len(packet):
            start = place + 4
            place = start + int.from_bytes(packet[place:start])
            if place > len(packet) or depth == _DEEPEST:
                raise ValueError("the bundle is cut off, or nested too deeply")
            if (element := packet[start:place]).startswith(_BUNDLE):
                yield from _messages(element, depth + 1)
            else:
                with suppress(ValueError):
                    yield from _messages(element)
        return
    address, ended, _ = packet.partition(b"\0")
    if not (address.startswith(b"/") and ended) or len(packet) % 4:
        raise ValueError("not a message")
    if address == APPLY.encode():
        yield APPLY, "", None
    elif address in _WANTED:
        if not _WANTED[address].match(packet):
            raise ValueError("its arguments are too few, or of the wrong types")
        try:
            name, *numbers = OscMessage(packet).params
        except ParseError as error:
            raise ValueError("the message is cut off") from error
        if address == EYE_TARGET.encode():  # its first argument turns the target on or off
            yield EYE_TARGET, "", _parse_position(numbers) if name else None
        else:
            yield address.decode(), name.lower(), _value(address.decode(), numbers)


def _parse_position(numbers: list[float]) -> Floats:
    if not all(abs(number) <= _MAX_POSITION_M for number in numbers[:3]):
        raise ValueError("a position is out of range, or not a number")
    return numbers[:3] * PLACE_SIGNS


def _value(address: str, numbers: list[float]) -> float | Floats:
    if address == ROOT:
        return _parse_position(numbers)
    used = numbers[:1] if address == VALUE else numbers[3:7]
    if not all(abs(number) <= _MOST for number in used):
        raise ValueError("a value is wild, or not a number")
    if address == VALUE:
        return max(used[0], 0.0)
    if not sum(number * number for number in used) > 1e-6:
        raise ValueError("the turn has no length")
    return quaternion_matrix(*(used * TURN_SIGNS))
