"""Pictures of how a face is found."""

from collections.abc import Iterator

import cv2
import numpy as np

from puppet.vision.classic.finding import Survey
from puppet.vision.classic.finding.blobs import Blobs
from puppet.vision.classic.finding.scan import SPANS
from puppet.vision.crop import Square
from puppet.vision.inspection.pen import AMBER, GROUND, TEAL, VIOLET, WHITE, Pen
from puppet.vision.shape import Image

_SKIN, _HAIR = (236, 150, 120), (70, 100, 190)
_BARS = 0.3  # the share of the picture that the highest sum reaches across


def skin_pens(blobs: Blobs, side: int) -> Iterator[Pen]:
    heat = cv2.applyColorMap((255 * blobs.likelihood).astype(np.uint8), cv2.COLORMAP_MAGMA)
    yield Pen(heat[..., ::-1], side)
    yield Pen(np.array([GROUND, _SKIN, _HAIR])[blobs.skin + 2 * blobs.hair], side)

    height, width = blobs.skin.shape
    pen = Pen(np.array([(28, 31, 38), (84, 88, 100)])[blobs.skin], side)
    columns, rows = (
        sums / max(float(sums.max()), 1) * _BARS for sums in (blobs.columns, blobs.rows)
    )
    pen.lines([np.c_[np.arange(width), (height - 1) * (1 - columns)]], TEAL)
    pen.lines([np.c_[(width - 1) * rows, np.arange(height)]], AMBER)
    yield pen.box(*blobs.by_projection, WHITE) if blobs.by_projection else pen


def boxes_pen(rgb: Image, surveyed: Survey, view: Square, side: int) -> Pen:
    left, top = (max(round(middle - view.side / 2), 0) for middle in view[:2])
    right, bottom = (round(middle + view.side / 2) for middle in view[:2])
    pen = Pen(rgb[top:bottom, left:right], side)
    for x, y, span, _ in surveyed.from_windows:
        reach = SPANS * span
        pen.box(x - left - reach / 2, y - top - reach / 2, reach, reach, VIOLET)
    if blobs := surveyed.blobs:
        zoom = max(rgb[top:bottom, left:right].shape[:2]) / max(blobs.skin.shape)
        for box, colour in ((blobs.by_projection, TEAL), (blobs.by_hair, AMBER)):
            if box:
                x, y, width, height = (zoom * pixels for pixels in box)
                pen.box(x, y, width, height, colour)
    return pen
