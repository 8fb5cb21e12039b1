"""Teaching the cascade and the bunch graph to know a face, from their own false starts."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.vision.classic.cascade import (
    FITTING,
    LOOKS,
    PLACING,
    Step,
    advance,
)
from puppet.vision.classic.chip import placed
from puppet.vision.classic.finding import scan
from puppet.vision.classic.looks import (
    look_square,
    seen,
)
from puppet.vision.classic.objects.graph import (
    Bunch,
    corrected,
    match,
    node_responses,
    signs_of_face,
)
from puppet.vision.crop import Square
from puppet.vision.shape import Image, Shape
from tools.classic.fit_cascade import errors, rough_start
from tools.classic.fit_scan import empty_room
from tools.classic.lessons import Lessons
from tools.classic.regression import log_odds
from tools.classic.rendered import SIDE

ROOMS, MISSES, JUDGED = 7000, 8000, 20000


@dataclass(frozen=True)
class Tries:
    """Pictures, and where the cascade has got to in each."""

    pictures: list[Any]  # grey
    shapes: Floats


def false_starts(filters: Floats, lessons: Lessons, random: Generator) -> tuple[Tries, Floats]:
    """Return starts in empty rooms and far from faces, and the true shapes (NaN in a room)."""
    pictures, shapes, truths = [], [], []
    for _ in range(ROOMS):
        small = empty_room(scan.SIZE, random)
        for x, y, span, _ in scan.scan(filters, small, -np.inf, 2):
            zoom = 60 / span
            matrix = np.array([(zoom, 0, SIDE / 2 - zoom * x), (0, zoom, SIDE / 2 - zoom * y)])
            pictures.append(
                np.asarray(
                    cv2.warpAffine(small, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
                )
            )
            shapes.append(placed(Square(SIDE / 2, SIDE / 2, 60)))
            truths.append(shapes[-1] * np.nan)
        # A room close up is as sharp as a face is.
        pictures.append(empty_room(SIDE, random))
        shapes.append(shapes[-1])
        truths.append(truths[-1])
    for lesson in random.integers(len(lessons.shapes), size=MISSES):
        pictures.append(lessons.pictures[lesson])
        truths.append(lessons.shapes[lesson])
        shapes.append(rough_start(truths[-1], 4.5, random))
    return Tries(pictures, np.array(shapes)), np.array(truths)


def with_judges(
    steps: tuple[Step, ...], bunch: Bunch, filters: Floats, lessons: Lessons, random: Generator
) -> tuple[tuple[Step, ...], Bunch]:
    """The judges are the last step of placing, the bunch graph, and the last step of fitting."""
    chosen = random.permutation(len(lessons.shapes))[:JUDGED]
    wrong, wrong_truths = false_starts(filters, lessons, random)
    pictures = [lessons.pictures[n] for n in chosen] + wrong.pictures
    truths = np.concatenate([lessons.shapes[chosen], wrong_truths])
    starts = [*(rough_start(truth, 0.8, random) for truth in truths[: len(chosen)]), *wrong.shapes]
    *signs, shapes = map(
        np.array,
        zip(
            *(_signs(steps, bunch, *each) for each in zip(pictures, starts, strict=True)),
            strict=True,
        ),
    )
    off = np.nan_to_num(errors(shapes, truths), nan=np.inf)
    placing, jets, fitting = (
        log_odds(each[off < 0.07, :-1], each[off > 0.17, :-1], looseness)
        for each, looseness in zip(signs, (0.03, 0.1, 0.03), strict=True)
    )
    judges = {PLACING.stop - 1: placing, FITTING.stop - 1: fitting}
    judged = tuple(replace(step, judge=judges.get(n, step.judge)) for n, step in enumerate(steps))
    return judged, replace(bunch, judge=jets)


def _signs(steps: tuple[Step, ...], bunch: Bunch, picture: Image, shape: Shape) -> list[Floats]:
    """Return what each judge is shown, and then where the points end up."""

    def through(which: slice, shape: Shape) -> tuple[Floats, Shape]:
        last = which.stop - 1
        shape, _ = advance(steps, slice(which.start, last), picture, shape)
        sight = seen(LOOKS[last], picture, shape, look_square(LOOKS[last], shape))
        return sight, advance(steps, slice(last, which.stop), picture, shape)[0]

    placing, shape = through(PLACING, shape)
    jets = signs_of_face(match(bunch.jets, node_responses(picture, shape)))
    return [placing, jets, *through(FITTING, corrected(bunch, picture, shape)[0])]
