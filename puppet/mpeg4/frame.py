"""The one currency: everything that moves a face says so with a Frame."""

from dataclasses import dataclass, field

import numpy as np

from puppet.mpeg4.faps import CHANNELS, Floats
from puppet.mpeg4.shapes import EXPRESSIONS, VISEMES

SHAPES = (*VISEMES, *EXPRESSIONS)
_VISEME_FAPS = np.array(list(VISEMES.values()))
_EXPRESSION_FAPS = np.array(list(EXPRESSIONS.values()))


@dataclass(frozen=True)
class Frame:
    """One moment or, where each array has a row for each, many."""

    faps: Floats = field(default_factory=lambda: np.zeros(len(CHANNELS)))
    visemes: Floats = field(default_factory=lambda: np.zeros(len(VISEMES)))  # weights, 0 to 1
    expressions: Floats = field(default_factory=lambda: np.zeros(len(EXPRESSIONS)))
    face: bool = True  # false while a tracker has lost the face


def low_level(frame: Frame) -> Floats:
    """Return the whole frame as low-level FAPs."""
    return frame.faps + frame.visemes @ _VISEME_FAPS + frame.expressions @ _EXPRESSION_FAPS


def shape_weights(frame: Frame) -> Floats:
    """Return the weight of each of `SHAPES`."""
    return np.concatenate([frame.visemes, frame.expressions], -1)


def with_shapes(whole: Floats, weights: Floats, face: bool = True) -> Frame:
    """Return the frame that comes to these low-level FAPs, with that much of it named."""
    visemes, expressions = weights[..., : len(VISEMES)], weights[..., len(VISEMES) :]
    named = visemes @ _VISEME_FAPS + expressions @ _EXPRESSION_FAPS
    return Frame(whole - named, visemes, expressions, face)
