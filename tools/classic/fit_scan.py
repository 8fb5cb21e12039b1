"""Fitting the sliding window's filters, and collecting what fools them."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import face_square, flipped
from puppet.vision.classic.finding import scan
from puppet.vision.classic.finding.scan import CELL, CELLS, SPANS, WINDOWS
from puppet.vision.crop import Square, cut
from puppet.vision.pose import unpose
from puppet.vision.shape import Image, Shape
from tools.classic.lessons import Lessons
from tools.classic.regression import log_odds
from tools.classic.rooms import room
from tools.classic.webcam import filmed

FACES, ROOMS_A_ROUND, ROUNDS = 24000, 1500, 3
_YAWS = ((-0.3, 0.3), (0.22, 2), (-2, -0.22))  # radians, for each filter
_MARGIN = 2  # cells round a window, so that its own see no border


def empty_room(side: int, random: Generator) -> Image:
    return filmed(1.5 * room(side, random), random)


def fit_scan(lessons: Lessons, random: Generator) -> Floats:
    chosen = random.permutation(len(lessons.shapes))[:FACES]
    pairs = [(lessons.pictures[n], lessons.shapes[n]) for n in chosen]
    pairs = [flipped(*pair) if n % 2 else pair for n, pair in enumerate(pairs)]
    faces = np.array([_face_window(*pair, random) for pair in pairs])
    yaws = np.array([unpose(shape.astype(float))[0].yaw for _, shape in pairs])
    filters = random.normal(size=(1, faces.shape[1] + 1)).astype(np.float32)
    others: list[Floats] = []
    for _ in range(ROUNDS):
        others += _false_windows(filters, lessons, random)
        filters = np.array(
            [
                log_odds(faces[(low < yaws) & (yaws < high)], np.array(others), 0.05)
                for low, high in _YAWS
            ]
        )
    return filters


def _face_window(picture: Image, shape: Shape, random: Generator) -> Floats:
    x, y, span, _ = face_square(shape)
    across, down = random.uniform(-0.5, 0.5, 2) * span * SPANS / CELLS
    span *= np.exp(random.uniform(-0.13, 0.13))
    size, off_centre = (CELLS + 2 * _MARGIN) * CELL, 0.5 * span * SPANS / CELLS
    square = Square(
        x + across + off_centre,
        y + down + off_centre,
        span * SPANS * size / (CELLS * CELL),
        random.normal(0, 0.13),
    )
    small = cv2.pyrDown(cut(picture, square, 2 * size))
    return scan.cells(np.asarray(small))[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN].ravel()


def _false_windows(filters: Floats, lessons: Lessons, random: Generator) -> Iterator[Floats]:
    """Yield the best-scoring windows in empty rooms, and on the parts and surrounds of faces."""
    for number in range(2 * ROOMS_A_ROUND):
        wrong = np.ones(len(WINDOWS), bool)
        if number % 2:
            grey = empty_room(scan.SIZE, random)
        else:
            picture = lessons.pictures[lesson := random.integers(len(lessons.shapes))]
            grey = np.asarray(cv2.resize(picture, (scan.SIZE,) * 2, interpolation=cv2.INTER_AREA))
            x, y, span, _ = face_square(lessons.shapes[lesson] * scan.SIZE / len(picture))
            wrong = np.hypot(WINDOWS[:, 0] - x, WINDOWS[:, 1] - y) > 0.45 * span
            wrong |= np.abs(np.log(WINDOWS[:, 2] / span)) > 0.45
        grid = scan.sheet_cells(grey)
        scores = np.where(wrong, scan.window_scores(filters, grid), -np.inf)
        for window in np.argsort(-scores)[:10:2]:
            row, column = divmod(window, grid.shape[1] - CELLS + 1)
            yield grid[row : row + CELLS, column : column + CELLS].ravel()
