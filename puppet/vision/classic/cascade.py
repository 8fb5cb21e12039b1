"""Cascaded shape regression: each step reads the edges round the points, and moves them."""

from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import flipped, flipped_shape, placed
from puppet.vision.classic.looks import EYE, FACE, HEAD, MOUTH, Look, look_square, seen
from puppet.vision.crop import Square
from puppet.vision.shape import Image, Shape

LOOKS = (HEAD, HEAD, FACE, FACE, EYE, MOUTH, EYE, MOUTH, MOUTH)
# The steps that place a head, that fit the whole face, and that work on its parts.
PLACING, FITTING, DETAILING = slice(0, 2), slice(2, 4), slice(4, None)
FOLLOWING = slice(1, 2)  # a face that is being followed needs only the last of placing


@dataclass(frozen=True)
class Step:
    weights: Floats  # from what its look sees, to the amount of each of its shapes
    shapes: Floats  # principal components, so that only a face can come out
    judge: Floats  # from the same, to the log-odds that this is a face. Zero if it has no opinion


def advance(
    steps: tuple[Step, ...], which: slice, chip: Image, shape: Shape
) -> tuple[Shape, float]:
    """Return the shape after these steps, and the last one's opinion."""
    for number in range(len(LOOKS))[which]:
        look, step = LOOKS[number], steps[number]
        shape, odds = _take(look, step, chip, shape)
        if look.each_side:
            shape = flipped_shape(_take(look, step, *flipped(chip, shape))[0], chip.shape[1])
    return shape, odds


def _take(look: Look, step: Step, chip: Image, shape: Shape) -> tuple[Shape, float]:
    square = look_square(look, shape)
    sight = seen(look, chip, shape, square)
    return moved(look, shape, square, sight @ step.weights @ step.shapes), float(sight @ step.judge)


def moved(look: Look, shape: Shape, square: Square, places: Floats) -> Shape:
    """Put the look's points at these places, which are in sides of its square from its middle."""
    result = shape.copy()
    result[look.moved] = placed(square, np.reshape(places, (-1, 3)))
    result[look.moved, 2] += look.middle @ shape[:, 2]
    return result
