"""Speech as a layer over a performance: it takes the mouth, and leaves the rest and the smile."""

from dataclasses import dataclass, field

import numpy as np

from puppet.mpeg4 import CHANNELS, EXPRESSIONS, Floats, Frame, low_level, with_shapes
from puppet.mpeg4.lips import (
    CORNER_HEIGHT,
    CORNER_WIDTH,
    IN_MOUTH,
    beyond_jaw,
    mouth,
)
from puppet.speech.lips.moods import STRENGTH

_ONE_SIDE = [
    np.array([any(mark in fap.name for mark in marks) for fap in CHANNELS])
    for marks in (("_l_", "_lm"), ("_r_", "_rm"))
]
_SMILE = np.array([mouth(smile=1) * side for side in _ONE_SIDE])
_WIDTH = np.array([mouth(wide=1) * side for side in _ONE_SIDE])
_WIDEST_SMILE = 0.5  # of the corner's lift; any more width is the performer's own speech
_ROUND = -170.0  # corners this far in leave a smile no width, and half its lift


@dataclass(frozen=True)
class Layer:
    """One moment or, where each array has a row for each, many."""

    mouth: Frame = field(default_factory=Frame)
    presence: Floats = field(default_factory=lambda: np.zeros(()))  # how far it has the mouth
    moods: Floats = field(default_factory=lambda: np.zeros(len(EXPRESSIONS)))
    gestures: Floats = field(default_factory=lambda: np.zeros(len(CHANNELS)))


def faded(layer: Layer, amount: float) -> Layer:
    return Layer(
        layer.mouth, layer.presence * amount, layer.moods * amount, layer.gestures * amount
    )


def spoken_over(performance: Frame, layer: Layer, unattended: Floats | float) -> Frame:
    """Gestures show only as far as the face is `unattended`: a performer makes their own."""
    replaced = np.minimum(layer.moods.sum(-1, keepdims=True) / STRENGTH, 1)
    expressions = performance.expressions * (1 - replaced) + layer.moods
    under = low_level(Frame(performance.faps, performance.visemes, expressions))
    presence, speech = layer.presence[..., None], low_level(layer.mouth)
    whole = under + (speech + _smile(under, speech) - under) * presence * IN_MOUTH
    whole += layer.gestures * np.asarray(unattended)[..., None]
    visemes = performance.visemes + (layer.mouth.visemes - performance.visemes) * presence
    return with_shapes(whole, np.concatenate([visemes, expressions], -1), performance.face)


def without_smile(faps: Floats) -> Floats:
    return faps - _smile(faps, 0 * faps)


def _smile(under: Floats, speech: Floats) -> Floats:
    """Return what the corners were doing, on each side, as a pose that does not part the lips."""
    lift = beyond_jaw(under)[..., CORNER_HEIGHT[0]]
    width = under[..., CORNER_WIDTH[0]].clip(0, np.maximum(lift, 0) * _WIDEST_SMILE)
    rounded = (speech[..., CORNER_WIDTH[0]] / _ROUND).clip(0, 1)
    return (lift * (1 - rounded / 2)) @ _SMILE + (width * (1 - rounded)) @ _WIDTH
