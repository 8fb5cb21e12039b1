"""A sliding window over edges, for where skin is no guide: grey video, or a wooden wall."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puppet.mpeg4 import Floats
from puppet.vision.classic.edges import PLANES, edge_planes
from puppet.vision.crop import Square
from puppet.vision.shape import Image

SIZE = 144  # of the picture that is scanned
CELL, CELLS, SPANS = 4, 8, 2.0  # pixels to a cell, and cells and eye-corner spans to a window
# The picture at each scale, tiled into one so that its edges are found at once: left, top, side.
_TILES = (
    (0, 0, 144),
    (144, 0, 112),
    (0, 144, 88),
    (88, 144, 72),
    (160, 112, 56),
    (216, 112, 40),
    (160, 168, 48),
    (216, 160, 32),
)
_SHEET = (232, 256)
_OVERHANG = 1  # cells by which a window may leave its tile


def _window_squares() -> Floats:
    """Return the x, y and span of each window's face, or NaN if the window straddles tiles."""
    squares = np.full((*(np.array(_SHEET) // CELL - CELLS + 1), 3), np.nan)
    for left, top, side in _TILES:
        rows, columns = np.indices(squares.shape[:2]) * CELL
        x, y, slack = columns - left, rows - top, _OVERHANG * CELL
        inside = (np.minimum(x, y) >= -slack) & (np.maximum(x, y) + CELLS * CELL <= side + slack)
        middle = (CELLS - 1) * CELL / 2
        squares[inside] = (
            np.dstack([x + middle, y + middle, 0 * x + CELLS * CELL / SPANS])[inside] * SIZE / side
        )
    return squares.reshape(-1, 3)


WINDOWS = _window_squares()
_STRADDLING = np.isnan(WINDOWS[:, 0])


def cells(grey: Image) -> Floats:
    """Return rows x columns x planes."""
    pooled = cv2.pyrDown(cv2.pyrDown(edge_planes(grey.astype(np.float32))))
    return np.ascontiguousarray(
        np.sqrt(pooled).reshape(PLANES, -1, pooled.shape[1]).transpose(1, 2, 0)
    )


def sheet_cells(grey: Image) -> Floats:
    sheet = np.full(_SHEET, cv2.mean(grey)[0], np.uint8)
    blurred = (grey, cv2.pyrDown(grey), cv2.pyrDown(cv2.pyrDown(grey)))
    for left, top, side in _TILES:
        source = next(one for one in blurred[::-1] if len(one) >= side)
        sheet[top : top + side, left : left + side] = cv2.resize(source, (side, side))
    return cells(sheet)


def window_scores(filters: Floats, grid: Floats) -> Floats:
    """Return each window's best score. A filter is a window's cells, and then an offset."""
    strips = sliding_window_view(grid.reshape(len(grid), -1), CELLS * PLANES, axis=1)[:, ::PLANES]
    products = filters[:, :-1].reshape(-1, CELLS * PLANES) @ strips.reshape(-1, CELLS * PLANES).T
    by_row = products.reshape(len(filters), CELLS, len(grid), -1)
    scores = sum(by_row[:, row, row : len(grid) - CELLS + 1 + row] for row in range(CELLS))
    best = (np.reshape(scores, (len(filters), -1)) + filters[:, -1:]).max(axis=0)
    return np.where(_STRADDLING, -np.inf, best)


def scan(filters: Floats, grey: Image, least: float, most: int) -> list[Square]:
    """Return the `face_square`s of the likeliest faces, best first."""
    scores = window_scores(filters, sheet_cells(grey))
    left = np.flatnonzero(scores > least)
    faces: list[Square] = []
    while len(left) and len(faces) < most:
        x, y, span = WINDOWS[left[scores[left].argmax()]].tolist()
        faces.append(Square(x, y, span))
        others = WINDOWS[left]
        near = np.hypot(others[:, 0] - x, others[:, 1] - y) < 0.6 * np.maximum(span, others[:, 2])
        left = left[~(near & (np.abs(np.log(others[:, 2] / span)) < 0.6))]
    return faces
