"""The pattern of each expression, and how it adapts to one person."""

import numpy as np

from puppet.emotion.cues import CUES
from puppet.mpeg4 import EXPRESSIONS, Floats

_CHIEF, _STRONG, _CLEAR, _SLIGHT = 1.0, 0.8, 0.6, 0.3
# Table 2.3 of the thesis, and the prose beside it.
_TABLE = {
    "happy": {"corners up": _CHIEF, "corners back": _CLEAR, "upper lip up": _SLIGHT},
    "sad": {
        "inner brows": _CHIEF, "brows together": _CLEAR, "corners up": -_CLEAR,
        "outer brows": -_SLIGHT, "eyes wide": -_SLIGHT,
    },
    "angry": {
        "inner brows": -_CHIEF, "outer brows": -_CLEAR, "brows together": _CHIEF,
        "mouth open": -_SLIGHT,
    },
    "fear": {
        "inner brows": _CHIEF, "outer brows": _SLIGHT, "brows together": _CHIEF,
        "corners back": _CLEAR, "corners up": -_SLIGHT, "eyes wide": _SLIGHT, "mouth open": _SLIGHT,
    },
    "disgust": {
        "upper lip up": _CHIEF, "inner brows": -_CLEAR, "outer brows": -_CLEAR,
        "nose up": _SLIGHT, "eyes wide": -_SLIGHT,
    },
    "surprise": {
        "mouth open": _CHIEF, "inner brows": _STRONG, "outer brows": _STRONG,
        "eyes wide": _SLIGHT,
    },
}  # fmt: skip
NAMES = tuple(EXPRESSIONS)
_RATE = 0.2
_LEASH = 0.25  # of the way to the nearest other template, so that no two can meet


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


GENERAL = _unit(np.array([[_TABLE[name].get(cue, 0.0) for cue in CUES] for name in NAMES]))
_REACH = _LEASH * np.sort(np.linalg.norm(GENERAL[:, None] - GENERAL, axis=2))[:, 1]


def adapted(templates: Floats, number: int, pattern: Floats) -> Floats:
    """Return the templates with one drawn towards a pattern that it has matched."""
    drift = _unit((1 - _RATE) * templates[number] + _RATE * _unit(pattern)) - GENERAL[number]
    drift *= _REACH[number] / max(np.linalg.norm(drift), _REACH[number])
    result = templates.copy()
    result[number] = _unit(GENERAL[number] + drift)
    return result
