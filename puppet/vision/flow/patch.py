"""The small grey picture of a face that flow works on, the same size however far away it is."""

import math
from typing import cast

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut
from puppet.vision.shape import Image, Shape, rows

Pyramid = tuple[Floats, Floats, Floats]

SIZE = 144
CONTRAST = 40.0  # grey levels of spread, so that dim and bright faces meet the same thresholds
MAX_GAIN = 6.0
ALIKE_PIXELS = 2.0
_EYES, _SIDES = rows("3.7"), rows("10.9")
_BLUR = np.array([0.25, 0.5, 0.25], np.float32)
_FACE = (slice(SIZE // 4, 3 * SIZE // 4),) * 2


def patch_square(shape: Shape) -> Square:
    """Return the region to cut, placed by points that no expression moves."""
    (left_x, left_y, _), (right_x, right_y, _) = shape[_EYES].tolist()
    angle = math.atan2(left_y - right_y, left_x - right_x)
    side = 1.4 * math.dist(*shape[_SIDES].tolist())
    drop = 0.2 * side
    x, y = (left_x + right_x) / 2, (left_y + right_y) / 2
    return Square(x - drop * math.sin(angle), y + drop * math.cos(angle), side, angle)


def nearly_alike(one: Square, other: Square) -> bool:
    """Say whether one's patch can stand in for the other's."""
    turned = (one.angle - other.angle) * one.side / 2
    return math.hypot(math.dist(one[:3], other[:3]), turned) < ALIKE_PIXELS * one.side / SIZE


def cut_patch(rgb: Image, square: Square) -> Pyramid:
    """Return the patch at full, half and quarter size."""
    grey = cv2.cvtColor(cut(rgb, square, SIZE), cv2.COLOR_RGB2GRAY)
    mean, spread = map(np.ndarray.item, cv2.meanStdDev(grey[_FACE]))
    gain = CONTRAST / max(spread, CONTRAST / MAX_GAIN)
    full = cv2.sepFilter2D(grey, cv2.CV_32F, _BLUR * gain, _BLUR, delta=-mean * gain)
    half = cv2.pyrDown(full)
    return cast(Pyramid, (full, half, cv2.pyrDown(half)))
