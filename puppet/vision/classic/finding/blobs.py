"""Where the skin in a picture suggests a face: by histogram projection, and by skin and hair."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import Floats
from puppet.vision.classic.finding.skin import THRESHOLD, Skin, chroma, in_this_light, likelihood
from puppet.vision.crop import Square
from puppet.vision.shape import Image

Mask = NDArray[np.uint8]

_LEAST_WIDTH = 7  # pixels of the small picture
_TALLEST = 1.35  # a face's height over its width. Any more is neck
_SPAN, _MIDDLE = 0.66, 0.72  # in widths of the box: the eye corners' span, and down to the nose
_HAIR_LIGHT, _HAIR_SHARE = 0.55, 0.25  # against the skin's, and of the band above the skin
_SPECK, _HOLE = np.ones((2, 2), np.uint8), np.ones((3, 3), np.uint8)


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Blobs:
    likelihood: Floats
    skin: Mask
    hair: Mask
    columns: Floats  # the skin in each column
    rows: Floats  # and in each row, between the face's sides
    by_projection: Box | None
    by_hair: Box | None


def find_blobs(rgb: Image, skin: Skin) -> Blobs:
    height, width = rgb.shape[:2]
    colours, middling = chroma(rgb), np.outer(np.hanning(height), np.hanning(width)) ** 2
    adapted = in_this_light(skin, colours, middling.astype(np.float32).ravel())
    likely = likelihood(adapted, colours).reshape(height, width)
    holed = cv2.morphologyEx((likely >= THRESHOLD).view(np.uint8), cv2.MORPH_OPEN, _SPECK)
    mask = np.asarray(cv2.morphologyEx(holed, cv2.MORPH_CLOSE, _HOLE), np.uint8)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    hair = (grey < _HAIR_LIGHT * cv2.mean(grey, mask)[0]).view(np.uint8) & (1 - mask)

    columns = mask.sum(axis=0, dtype=float)
    left, across = _run(columns, 0.42)
    rows = mask[:, left : left + across].sum(axis=1, dtype=float)
    top, down = _run(rows, 0.3)
    return Blobs(
        likely, mask, hair, columns, rows, _box(left, top, across, down), _under_hair(mask, hair)
    )


def box_square(box: Box) -> Square:
    """Return the `face_square` of a face that fills this box."""
    return Square(box.left + (box.width - 1) / 2, box.top + _MIDDLE * box.width, _SPAN * box.width)


def _run(sums: Floats, share: float) -> tuple[int, int]:
    """Return the start and length of the hill round the peak, down to this share of its height."""
    smooth = np.convolve(sums, np.ones(3), "full")[1:-1]
    peak = int(smooth.argmax())
    low = np.r_[-1, np.flatnonzero(smooth <= share * smooth[peak]), len(sums)]
    start, end = low[low < peak].max() + 1, low[low > peak].min()
    return int(start), int(end - start)


def _under_hair(skin: Mask, hair: Mask) -> Box | None:
    """Return the largest patch of skin that has hair above it."""
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(skin)
    for label in 1 + np.argsort(-sizes[1:, cv2.CC_STAT_AREA])[:3]:
        left, top, width, height, _ = sizes[label].tolist()
        upper = (labels[top : top + min(width, height), left : left + width] == label).sum(axis=0)
        start, across = _run(upper, 0.3)
        above = hair[max(top - across // 4, 0) : top + 1, left + start : left + start + across]
        if above.mean() > _HAIR_SHARE:
            return _box(left + start, top, across, height)
    return None


def _box(left: int, top: int, width: int, height: int) -> Box | None:
    if width < _LEAST_WIDTH or height < 0.8 * width:
        return None
    return Box(left, top, width, min(height, round(_TALLEST * width)))
