"""The Flexible Object Model's shapes: how faces deform, and a few gestures that stand for the rest.

Faces are seen from the front. It needs no picture, so it serves either tracker.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.learned import learned
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.shape import Shape

BUILD_WEIGHT = 10.0  # brings a face's differences from the mean to about one


@dataclass(frozen=True)
class Gestures:
    deformations: Floats  # the principal ones, each a row of the points' x and y
    canonical: Floats  # gestures x deformations, from a neural gas. The first is the neutral face
    reading: Floats  # from `build` to the amount of each deformation


@cache
def learned_gestures() -> Gestures:
    return learned(Gestures, "gestures")


def build(face: Shape) -> Floats:
    return np.r_[BUILD_WEIGHT * (face - MEAN_SHAPE)[:, :2].ravel(), 1]


def amounts_in(gestures: Gestures, face: Shape) -> Floats:
    """Return how much of each deformation is expression, and not how this person is built."""
    return build(face) @ gestures.reading


def deformation(gestures: Gestures, amounts: Floats) -> Shape:
    return np.c_[(amounts @ gestures.deformations).reshape(-1, 2), np.zeros(len(MEAN_SHAPE))]
