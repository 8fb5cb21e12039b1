"""The bunch graph: many faces' jets at each node, which know a face and where its points belong."""

from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import placed
from puppet.vision.classic.objects.jets import (
    SIZE,
    displacements,
    jet_square,
    responses,
    unit_jets,
    upright,
)
from puppet.vision.crop import into_crop
from puppet.vision.shape import Image, Shape, rows

NODES = rows(
    "3.1 3.3 3.5 3.7 3.11 4.1 4.3 4.5 9.3 9.5 9.12 9.13 8.1 8.2 8.3 8.5 8.7 2.2 2.3"
    " 2.1 2.11 2.13 5.1 10.7 10.9 11.1 11.3"
)


@dataclass(frozen=True)
class Bunch:
    jets: Floats  # nodes x faces x a unit jet
    pull: Floats  # from the evidence of a match, to the amount of each move
    moves: Floats  # the principal ways in which points drift together, in spans
    judge: Floats  # from each node's likeness and wave strengths, to the log-odds of a face


@dataclass(frozen=True)
class Match:
    jets: Floats
    likeness: Floats  # of each node, to the best of its bunch
    steps: Floats  # to where its phases would agree with that one's, in pixels


def node_responses(chip: Image, shape: Shape) -> Floats:
    square = jet_square(shape)
    return responses(upright(chip, square), into_crop(shape[NODES], square, SIZE))


def match(bunch: Floats, responded: Floats) -> Match:
    jets = unit_jets(responded)
    alike = (bunch @ jets[:, :, None])[..., 0]
    # The nearest few share the say, so that the answer does not jump between them.
    shares = np.exp(14 * (alike - alike.max(axis=1, keepdims=True)))
    model = (shares[:, None] @ bunch)[:, 0] / shares.sum(axis=1, keepdims=True)
    return Match(jets, alike.max(axis=1), displacements(jets, model))


def evidence(found: Match) -> Floats:
    sure = found.likeness[:, None] ** 2
    return np.concatenate(
        [(found.steps * sure).ravel(), found.jets.ravel(), (1,)], dtype=np.float32
    )


def signs_of_face(found: Match) -> Floats:
    strengths = np.abs(found.jets.view(np.complex64))
    return np.concatenate([4 * found.likeness, strengths.ravel(), (1,)], dtype=np.float32)


def corrected(bunch: Bunch, chip: Image, shape: Shape) -> tuple[Shape, float]:
    """Return the points pulled to where the graph matches, and the log-odds that it is a face."""
    found = match(bunch.jets, node_responses(chip, shape))
    move = (evidence(found) @ bunch.pull @ bunch.moves).reshape(-1, 3)
    return shape + placed(jet_square(shape)._replace(x=0, y=0), move), float(
        signs_of_face(found) @ bunch.judge
    )


def better_placed(bunch: Bunch, chip: Image, one: Shape, other: Shape) -> Shape:
    """Return `one`, with each node of `other` that looks more like its bunch."""
    square = jet_square(one)
    picture = upright(chip, square)
    first, second = (
        match(bunch.jets, responses(picture, into_crop(shape[NODES], square, SIZE))).likeness
        for shape in (one, other)
    )
    result, better = one.copy(), NODES[second > first]
    result[better] = other[better]
    return result
