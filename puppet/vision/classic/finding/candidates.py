"""The places in a view that may hold a face: its skin blobs, and what a sliding window likes."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.finding.blobs import Blobs, box_square, find_blobs
from puppet.vision.classic.finding.scan import SIZE, scan
from puppet.vision.classic.finding.skin import Skin
from puppet.vision.crop import Square, cut, into_picture
from puppet.vision.shape import Image

LEAST_SCORE, MOST_WINDOWS = 2.0, 3
_COLOURLESS = 3.0  # levels between the channels, below which a picture is grey


@dataclass(frozen=True)
class Survey:
    blobs: Blobs | None  # a grey picture has none
    from_skin: list[Square]  # each is a guess at a `face_square`, in the picture's pixels
    from_windows: list[Square]


def survey(filters: Floats, skin: Skin, rgb: Image, view: Square, size: int = SIZE // 2) -> Survey:
    """`size` is the pixels across the view in which skin is looked for."""
    fine = cut(rgb, view, 2 * SIZE)
    grey = cast(Image, cv2.pyrDown(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY)))
    windows = scan(filters, grey, LEAST_SCORE, MOST_WINDOWS)
    corners = size * ((np.array([(0, 0), rgb.shape[1::-1]]) - (view.x, view.y)) / view.side + 0.5)
    (left, top), (right, bottom) = corners.round().clip(0, size).astype(int)
    small = cast(Image, cv2.resize(fine, (size, size), interpolation=cv2.INTER_AREA))
    small = small[top:bottom, left:right]
    colourful = small.size and cv2.absdiff(small[..., 0], small[..., 2]).mean() > _COLOURLESS
    blobs = find_blobs(small, skin) if colourful else None
    boxes = [box for box in (blobs.by_hair, blobs.by_projection) if box] if blobs else []
    squares = [box_square(box._replace(left=box.left + left, top=box.top + top)) for box in boxes]
    return Survey(
        blobs,
        [_in_picture(s, view, size) for s in squares],
        [_in_picture(s, view, SIZE) for s in windows],
    )


def _in_picture(square: Square, view: Square, size: int) -> Square:
    x, y, _ = into_picture(np.array([square.x, square.y, 0]), view, size).tolist()
    return Square(x, y, square.side * view.side / size)
