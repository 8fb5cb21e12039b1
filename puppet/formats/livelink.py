"""Live Link Face's 61 channels, which its files and its packets share."""

import numpy as np

from puppet.formats.conventions import LIVE_LINK_PACKET
from puppet.mpeg4 import RADIANS_PER_AU, Floats, channels
from puppet.mpeg4.arkit import ARKIT_NAMES, from_arkit, to_arkit
from puppet.mpeg4.rotation import HEAD_TURNS

_EYE = "Blink LookDown LookIn LookOut LookUp Squint Wide"
_REST = (
    "jawForward jaw? jawOpen mouthClose mouthFunnel mouthPucker mouth? mouthSmile? mouthFrown?"
    " mouthDimple? mouthStretch? mouthRollLower mouthRollUpper mouthShrugLower mouthShrugUpper"
    " mouthPress? mouthLowerDown? mouthUpperUp? browDown? browInnerUp browOuterUp? cheekPuff"
    " cheekSquint? noseSneer? tongueOut"
)
_SIDES = ("Left", "Right")
_SHAPES = (
    *(f"eye{shape}{side}" for side in _SIDES for shape in _EYE.split()),
    *dict.fromkeys(name.replace("?", side) for name in _REST.split() for side in _SIDES),
)
_ANGLES = tuple(
    part + turn for part in ("head", "leftEye", "rightEye") for turn in ("Yaw", "Pitch", "Roll")
)
NAMES = _SHAPES + _ANGLES  # in a packet's order
MOST = 10.0  # no weight or angle comes near this

_TO_ARKIT = [NAMES.index(name) for name in ARKIT_NAMES]
_LOOKS = [number for number, name in enumerate(NAMES) if name.startswith("eyeLook")]
_HEAD = [NAMES.index(name) for name in ("headPitch", "headYaw", "headRoll")]
_HEAD_SIGNS = np.array(LIVE_LINK_PACKET.head_signs)
_EYES = [NAMES.index(f"{s}Eye{turn}") for turn in ("Yaw", "Pitch") for s in ("left", "right")]
_EYE_FAPS = channels("yaw_l_eyeball", "yaw_r_eyeball", "pitch_l_eyeball", "pitch_r_eyeball")
_EYE_SIGNS = np.repeat(LIVE_LINK_PACKET.eye_signs[::-1], 2)
_ROLLS = [NAMES.index(f"{side}EyeRoll") for side in ("left", "right")]
_CONVERGENCE = (-0.065, 0.065)  # radians: a phone's eyes meet at its screen


def faps_of(frames: Floats) -> Floats:
    """Gaze comes from the shapes that look or, where they are all zero, from the eyes' angles."""
    faps = from_arkit(frames[..., _TO_ARKIT])
    faps[..., HEAD_TURNS] = frames[..., _HEAD] * _HEAD_SIGNS / RADIANS_PER_AU
    unshaped = ~frames[..., _LOOKS].any(axis=-1, keepdims=True)
    faps[..., _EYE_FAPS] += unshaped * frames[..., _EYES] * _EYE_SIGNS / RADIANS_PER_AU
    return faps


def channels_of(faps: Floats) -> Floats:
    frames = np.zeros((*faps.shape[:-1], len(NAMES)))
    frames[..., _TO_ARKIT] = to_arkit(faps)
    frames[..., _HEAD] = faps[..., HEAD_TURNS] * _HEAD_SIGNS * RADIANS_PER_AU
    frames[..., _EYES] = eyes = faps[..., _EYE_FAPS] * _EYE_SIGNS * RADIANS_PER_AU
    # An eye does not roll. A phone's figure comes of the order in which it takes the other two.
    frames[..., _ROLLS] = (eyes[..., :2] + _CONVERGENCE) * eyes[..., 2:]
    return frames + 0.0
