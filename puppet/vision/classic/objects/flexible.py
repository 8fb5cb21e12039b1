"""The Flexible Object Model's texture: the jets that go with each deformation of the face."""

from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.objects.graph import NODES
from puppet.vision.classic.objects.jets import (
    LEVELS,
    SIZE,
    jet_square,
    responses,
    unit_jets,
    upright,
)
from puppet.vision.crop import into_crop
from puppet.vision.expression.front import front_view
from puppet.vision.gestures import Gestures, amounts_in, deformation
from puppet.vision.pose import repose, unpose
from puppet.vision.shape import Image, Shape

_DEFORMED = (0.015, 0.05)  # spans that a node moves before its jet is in part, and wholly, replaced
_STIFFNESS = 15.0  # the cost of bending the graph, or a glossy lip would pass for a grin
_NEARBY = 0.22  # spans within which one node's move changes another's jet


@dataclass(frozen=True)
class Textures:
    means: Floats  # nodes x responses, of the neutral face, against its brightness
    features: Floats  # nodes x principal features x responses
    maps: Floats  # nodes x deformations x features


def brightness(responded: Floats) -> float:
    return float(np.median(responded[..., -1])) + 1


def synthesised(textures: Textures, amounts: Floats) -> Floats:
    """Return the responses at each node of a face that is deformed by these amounts."""
    change = (amounts @ textures.maps)[:, None] @ textures.features
    return (textures.means + change[:, 0]).reshape(len(NODES), LEVELS, -1)


def best_gesture(gestures: Gestures, textures: Textures, chip: Image, shape: Shape) -> Shape:
    """Bend the graph into each canonical gesture, and return the one whose jets match best."""
    (pose, face), square = unpose(shape), jet_square(shape)
    picture = upright(chip, square)
    bends = gestures.canonical - amounts_in(gestures, front_view(pose, face))
    shapes = [repose(pose, face + deformation(gestures, bend)) for bend in bends]
    likeness = [
        np.vdot(
            unit_jets(responses(picture, into_crop(bent[NODES], square, SIZE))),
            unit_jets(100 * synthesised(textures, amounts)),
        )
        for bent, amounts in zip(shapes, gestures.canonical, strict=True)
    ]
    return shapes[np.argmax(likeness - _STIFFNESS * (bends**2).sum(axis=1))]


def neutralised(textures: Textures, responded: Floats, face: Shape, neutral: Shape) -> Floats:
    """Replace the jets that an expression has deformed, and keep the person's own elsewhere."""
    moves = np.linalg.norm((face - neutral)[NODES], axis=1)
    apart = np.linalg.norm(face[NODES, None, :2] - face[NODES, :2], axis=2)
    share = np.interp((moves * np.exp(-((apart / _NEARBY) ** 2))).max(axis=1), _DEFORMED, (0, 1))
    plain = brightness(responded) * textures.means.reshape(responded.shape)
    return responded + share[:, None, None] * (plain - responded)
