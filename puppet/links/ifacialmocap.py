"""iFacialMocap's lines of text, in either of its versions."""

import re

import numpy as np

from puppet.formats.conventions import IFACIALMOCAP
from puppet.mpeg4 import AU_PER_DEGREE, Frame
from puppet.mpeg4.arkit import ARKIT_NAMES, from_arkit
from puppet.mpeg4.rotation import EYE_TURNS, HEAD_TURNS

GREETING = b"iFacialMocap_sahuasouryya9218sauhuiayeta91555dy3719"
_NUMBERS = {
    IFACIALMOCAP.resolve_name(name).lower(): number for number, name in enumerate(ARKIT_NAMES)
}
_NUMBERS |= {
    name.replace("left", "_l").replace("right", "_r"): number for name, number in _NUMBERS.items()
}
_EYES = {
    f"{side.lower()}eye": EYE_TURNS[
        "l" if IFACIALMOCAP.resolve_name(f"eye{side}") == "eyeLeft" else "r"
    ]
    for side in ("Left", "Right")
}
_FIELD = re.compile(r"=?([a-z_]+)([-&#])(.*)", re.DOTALL)
_MOST = 1000.0  # in percent, or degrees


def decode(packet: bytes) -> list[Frame]:
    weights, angles, known = np.zeros(len(ARKIT_NAMES)), dict[str, list[float]](), False
    fields = (
        _FIELD.fullmatch(field.strip()) for field in packet.decode("ascii").lower().split("|")
    )
    for name, mark, text in (field.groups() for field in fields if field):
        if name == "trackingstatus" and _number(text) == 0:
            return [Frame(face=False)]
        if mark == "#" and name in ("head", *_EYES):
            pitch, yaw, roll, *_ = map(_number, text.split(","))
            angles[name], known = [pitch, yaw, roll], True
        elif name in _NUMBERS:
            weights[_NUMBERS[name]], known = _number(text) / 100, True
    if not known:
        raise ValueError("not a frame")
    faps = from_arkit(weights)
    faps[HEAD_TURNS] = np.multiply(angles.get("head", 0), IFACIALMOCAP.head_signs) * AU_PER_DEGREE
    for eye, turns in _EYES.items():
        if eye in angles and not faps[turns].any():
            faps[turns] = np.multiply(angles[eye][:2], IFACIALMOCAP.eye_signs) * AU_PER_DEGREE
    return [Frame(faps)]


def _number(text: str) -> float:
    if not abs(number := float(text)) <= _MOST:
        raise ValueError("a value is wild, or not a number")
    return number
