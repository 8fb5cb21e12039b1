"""Cutting a turned square out of a picture, and carrying points in and out of it."""

import math
from typing import NamedTuple, cast

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.shape import Image


class Square(NamedTuple):
    """A region of a picture, in pixels."""

    x: float
    y: float
    side: float
    angle: float = 0.0  # radians, clockwise on screen


def whole_picture(rgb: Image) -> Square:
    height, width = rgb.shape[:2]
    return Square(width / 2, height / 2, max(width, height))


def cut[Pixels: (Image, Floats)](
    rgb: Pixels,
    square: Square,
    size: int,
    border: int = cv2.BORDER_REPLICATE,
    part: tuple[slice, slice] | None = None,
) -> Pixels:
    """`part` names the only rows and columns of the result that are wanted."""
    down, across = part or (slice(0, size), slice(0, size))
    c, s, x, y = _crop_to_picture(square, size)
    left, top = across.start, down.start
    matrix = np.array([(c, -s, x + c * left - s * top), (s, c, y + s * left + c * top)])
    extent, flags = (across.stop - left, down.stop - top), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cast(Pixels, cv2.warpAffine(rgb, matrix, extent, flags=flags, borderMode=border))


def into_picture(points: Floats, square: Square, size: int) -> Floats:
    """Carry 3D points from the pixels of a `size`-pixel crop to the picture's."""
    matrix = _as_matrix(square, size)
    return points @ matrix[:3] + matrix[3]


def into_crop(points: Floats, square: Square, size: int) -> Floats:
    matrix = _as_matrix(square, size)
    return (points - matrix[3]) @ matrix[:3].T * (size / square.side) ** 2


def slid(square: Square, size: int, right: float, down: float) -> Square:
    """Move a square by so many pixels of its crop."""
    c, s, _, _ = _crop_to_picture(square, size)
    return Square(square.x + c * right - s * down, square.y + s * right + c * down, *square[2:])


def _crop_to_picture(square: Square, size: int) -> tuple[float, float, float, float]:
    """Return where one step along a row of the crop goes, and then where its corner is."""
    step, half = square.side / size, size / 2
    c, s = step * math.cos(square.angle), step * math.sin(square.angle)
    return c, s, square.x - half * (c - s), square.y - half * (s + c)


def _as_matrix(square: Square, size: int) -> Floats:
    """Return a 3x3 matrix for row vectors, with the offset as a fourth row."""
    c, s, x, y = _crop_to_picture(square, size)
    return np.array((c, s, 0.0, -s, c, 0.0, 0.0, 0.0, square.side / size, x, y, 0.0)).reshape(4, 3)
