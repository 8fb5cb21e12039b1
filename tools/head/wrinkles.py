"""Lines in the skin, drawn as light and shade: a dark furrow, and a lit ridge beside it."""

import cv2
import numpy as np

from puppet.avatar.material import Texture
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.skin import MM, Skin


def crease_texture(skin: Skin, place: Floats, forehead: float) -> Texture:
    """Return the lines that come with raised brows, a frown, a smile and a resting mouth."""
    layers = np.dstack([lines(skin, place) for lines in (_forehead, _frown, _smile, _dimples)])
    layers[..., 0] *= forehead
    small = cv2.resize(layers, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return Texture((128 + 255 * small).round().clip(0, 255).astype(np.uint8))


def age_lines(skin: Skin, place: Floats) -> Floats:
    x, y, front = _front(place)
    lid = skin.at("3.3") / MM
    bags = _line(y - lid[1] + 7 - 0.022 * (x - lid[0]) ** 2, 1.0) * _within(x - lid[0], 17)
    return 0.3 * _forehead(skin, place) + 0.7 * _smile(skin, place) + 0.16 * bags * front


def _forehead(skin: Skin, place: Floats) -> Floats:
    x, y, front = _front(place)
    brow, signed = skin.at("4.3") / MM, place[..., 0] / MM
    total = np.zeros_like(x)
    for row, (height, length) in enumerate(((11, 50), (18.5, 46), (26, 36))):
        arch = (
            1.5 * np.cos((x - brow[0] * 0.8) / 10)
            - (x / 27) ** 2
            + 0.5 * np.sin(signed / 8 + 2 * row)
        )
        total += 0.3 * _line(y - brow[1] - height - arch, 1.1) * _within(x, length)
    return total * front


def _frown(skin: Skin, place: Floats) -> Floats:
    x, y, front = _front(place)
    up = y - skin.at("4.1")[1] / MM - 2
    furrows = _line(5 + 0.012 * (up - 1) ** 2 - x, 1.1) * _within(up, 14)
    return (0.45 * furrows + 0.22 * _line(up + 13, 1.0) * _within(x, 9)) * front


def _smile(skin: Skin, place: Floats) -> Floats:
    x, y, front = _front(place)
    wing, corner, eye = (skin.at(point) / MM for point in ("9.1", "8.3", "3.7"))
    down = (wing[1] + 3 - y) / (wing[1] + 3 - corner[1])
    fold = wing[0] + 1.5 + (corner[0] + 4.5 - wing[0]) * (1.75 * down - 0.75 * down**2)
    total = 0.22 * _line((x - fold) * 0.8, 1.8) * _within(down - 0.55, 0.85)
    out = x - eye[0] - 3
    for slope in (0.25, -0.25, -0.8):
        total += 0.17 * _line(y - eye[1] - slope * (out + 3), 0.6) * _within(out - 4.5, 5.5)
    return total * front


def _dimples(skin: Skin, place: Floats) -> Floats:
    """Small upturned shadows at the mouth's corners keep a resting face friendly."""
    x, y, front = _front(place)
    out, up = x - skin.at("2.4")[0] / MM, y - skin.at("2.4")[1] / MM
    off = up - 0.42 * out - 0.08 * out.clip(0) ** 2 - 0.2
    return -0.5 * np.exp(-((off / 1.0) ** 2) - ((out - 1) / 3.2) ** 2) * front


def _front(place: Floats) -> tuple[Floats, Floats, Floats]:
    """Return millimetres from the midline and above the eyes, and whether this is the face."""
    x, y, z = np.moveaxis(place / MM, -1, 0)
    return abs(x), y, smoothstep(-35, -20, z)


def _line(across: Floats, width: float) -> Floats:
    ridge = 0.3 * np.exp(-(((across + 2.2 * width) / (1.5 * width)) ** 2))
    return (
        ridge
        - 0.75 * np.exp(-((across / width) ** 2))
        - 0.3 * np.exp(-(((across - width) / (2.2 * width)) ** 2))
    )


def _within(offset: Floats, reach: float) -> Floats:
    return smoothstep(reach, 0.4 * reach, abs(offset))
