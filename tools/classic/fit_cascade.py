"""Fitting the cascade's steps in turn, each on the errors that those before it leave."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from puppet.mpeg4 import Floats
from puppet.vision.classic.cascade import (
    FOLLOWING,
    LOOKS,
    Step,
    advance,
    moved,
)
from puppet.vision.classic.chip import face_square, flipped_shape, placed
from puppet.vision.classic.looks import (
    EYE,
    FACE,
    HEAD,
    MOUTH,
    SHAPE_WEIGHT,
    Look,
    look_square,
    seen,
)
from puppet.vision.crop import Square, into_crop
from puppet.vision.shape import Image, Shape, rows
from tools.classic.lessons import Lessons
from tools.classic.regression import components, ridge
from tools.classic.rendered import SIDE

STIFFNESS = 0.01
_SHAPES = {HEAD: 36, FACE: 64, EYE: 24, MOUTH: 40}
_SCORED = rows("3.1 3.3 3.7 3.11 8.1 8.2 8.3")


def errors(shapes: Floats, truths: Floats) -> Floats:
    """Return the mean error at the eyes and lips, in eye-corner spans."""
    spans = np.linalg.norm(np.subtract(*truths[:, rows("3.7")].swapaxes(0, 1)), axis=1)
    return np.linalg.norm((shapes - truths)[:, _SCORED, :2], axis=2).mean(axis=1) / spans


def rough_start(truth: Shape, spread: float, random: Generator) -> Shape:
    x, y, span, angle = face_square(truth)
    across, down, size, turn = random.normal(0, spread, 4) * (0.12, 0.12, 0.11, 0.15)
    return placed(Square(x + across * span, y + down * span, span * np.exp(size), angle + turn))


def fit_steps(
    which: slice, lessons: Lessons, shapes: Floats, random: Generator
) -> tuple[tuple[Step, ...], Floats]:
    """`shapes` are where each lesson's points are before these steps. Also return where after."""
    truths, steps = lessons.shapes.astype(float), []
    for number in range(len(LOOKS))[which]:
        # A step errs more on strangers than on its lessons, so the next is shown larger errors.
        larger = random.uniform(0.7, 1.5 if number else 1.3, (len(truths), 1, 1))
        starts = truths + (shapes - truths) * larger
        if number == FOLLOWING.start:  # where a face that is being followed comes in
            followed = np.flatnonzero(random.random(len(truths)) < 0.35)
            starts[followed] = [
                _followed(truths[n], truths[random.integers(len(truths))], random) for n in followed
            ]
        look, mirror = LOOKS[number], random.random(len(truths)) < 0.5
        step, after = _fit_step(look, lessons.pictures, starts, truths, mirror)
        if look.each_side:  # the fit saw one side of each face
            alone, pairs = (step,) * len(LOOKS), zip(lessons.pictures, starts, strict=True)
            after = np.array(
                [advance(alone, slice(number, number + 1), *each)[0] for each in pairs]
            )
        shapes = np.where(np.isclose(after, starts, rtol=0), shapes, after)  # points it left alone
        steps.append(step)
        print(f"step {number}: median error {np.median(errors(shapes, truths)):.2%}", flush=True)
    return tuple(steps), shapes


def _followed(truth: Shape, other: Shape, random: Generator) -> Shape:
    """Return where flow might leave a face: a little behind, in place, pose and expression."""
    x, y, span, angle = face_square(truth)
    upright = into_crop(other, face_square(other), 1) - (0.5, 0.5, 0)
    across, down, size, turn = random.normal(0, 0.06, 4) * random.random()
    mixed = placed(Square(x, y, span, angle), upright)
    mixed = truth + (mixed - truth) * random.uniform(0, 0.6)
    upright = into_crop(mixed, Square(x, y, span, angle), 1) - (0.5, 0.5, 0)
    return placed(
        Square(x + 2 * across * span, y + 2 * down * span, span * np.exp(size), angle + turn),
        upright,
    )


def _fit_step(
    look: Look, pictures: Image, shapes: Floats, truths: Floats, mirror: NDArray[np.bool_]
) -> tuple[Step, Floats]:
    shapes, truths = (
        np.where(mirror[:, None, None], flipped_shape(s, SIDE), s) for s in (shapes, truths)
    )
    squares = [look_square(look, shape) for shape in shapes]
    shown = (
        np.asarray(cv2.flip(p, 1)) if flip else p for p, flip in zip(pictures, mirror, strict=True)
    )
    sights = np.array([seen(look, *each) for each in zip(shown, shapes, squares, strict=True)])
    wanted = np.array(
        [into_crop(t[look.moved], q, 1) for t, q in zip(truths, squares, strict=True)]
    )
    wanted[..., :2] -= 0.5
    wanted[..., 2] -= wanted[..., 2].mean(axis=1, keepdims=True)
    wanted = wanted.reshape(len(wanted), -1)
    basis = components(wanted, _SHAPES[look])
    change = (wanted - sights[:, look.own] / SHAPE_WEIGHT) @ basis.T
    weights = ridge(sights, change, STIFFNESS)
    weights[look.own] += basis.T / SHAPE_WEIGHT
    places = sights @ weights @ basis
    after = np.array([moved(look, *each) for each in zip(shapes, squares, places, strict=True)])
    step = Step(weights, basis, np.zeros(sights.shape[1], np.float32))
    return step, np.where(mirror[:, None, None], flipped_shape(after, SIDE), after)
