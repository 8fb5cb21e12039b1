"""The small grey picture of one face that every step after finding it works on."""

import math
from typing import cast

import cv2
import numpy as np

from puppet.vision.crop import Square, cut
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.shape import POINTS, ROW, Image, Shape, mirrored, rows

SIZE, SPAN = 168, 60.0  # pixels across the chip, and between the outer eye corners in it
_CENTRE = slice(SIZE // 3, 2 * SIZE // 3)
_BRIGHTEST, _BLACK = 3.5, 3  # times the centre's level, which counts from a little below black
_SKULL = rows("2.13 3.7 3.11 5.3 9.1 9.3 9.7 10.7 10.9 11.1 11.3")
_SPREAD = (np.eye(len(_SKULL)) - 1 / len(_SKULL)) @ np.eye(len(POINTS))[_SKULL]
_SPREAD /= np.linalg.norm(_SPREAD @ MEAN_SHAPE)
_MIDDLE = np.eye(len(POINTS))[rows("3.7 3.11 5.1 8.3 9.1 10.7")].mean(axis=0)
_UPRIGHT = (MEAN_SHAPE - _MIDDLE @ MEAN_SHAPE) * (1, -1, -1)


def face_square(shape: Shape, spans: float = 1.0) -> Square:
    """Return a square of so many spans round a face, turned so that the eyes are level."""
    x, y, _ = (_MIDDLE @ shape).tolist()
    across, down, _ = (shape[ROW["3.7"]] - shape[ROW["3.12"]]).tolist()
    return Square(x, y, spans * cv2.norm(_SPREAD @ shape), math.atan2(down, across))


def placed(square: Square, upright: Shape = _UPRIGHT) -> Shape:
    """Return a face, by default the mean one, whose `face_square` is this."""
    c, s = square.side * math.cos(square.angle), square.side * math.sin(square.angle)
    return upright @ np.array([(c, s, 0), (-s, c, 0), (0, 0, square.side)]) + (
        square.x,
        square.y,
        0,
    )


def chip_square(shape: Shape) -> Square:
    return face_square(shape, SIZE / SPAN)


def cut_chip(rgb: Image, square: Square) -> Image:
    # Averaging a finer crop keeps a large face's pores and noise from aliasing.
    large = square.side >= 1.7 * SIZE
    grey = cv2.cvtColor(cut(rgb, square, SIZE * (1 + large)), cv2.COLOR_RGB2GRAY)
    chip = cv2.pyrDown(grey) if large else grey
    # The outline of a head against a window would drown the edges inside the face.
    brightest = _BRIGHTEST * (cv2.mean(chip[_CENTRE, _CENTRE])[0] + _BLACK)
    return cast(Image, cv2.threshold(chip, brightest, 0, cv2.THRESH_TRUNC)[1])


def flipped(chip: Image, shape: Shape) -> tuple[Image, Shape]:
    return cast(Image, cv2.flip(chip, 1)), flipped_shape(shape, chip.shape[1])


def flipped_shape(shape: Shape, width: int) -> Shape:
    return mirrored(shape) + (width - 1, 0, 0)
