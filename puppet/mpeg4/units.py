"""FAPUs: the distances on a neutral face that make one FAP value fit every face."""

from collections.abc import Mapping

import numpy as np

from puppet.mpeg4.faps import CHANNELS, Floats, channels

FAPU_STEPS = 1024  # a FAP of this size spans the whole distance that its unit is named for
RADIANS_PER_AU = 1e-5
AU_PER_DEGREE = float(np.radians(1) / RADIANS_PER_AU)
METRES_PER_ES = 0.063 / FAPU_STEPS  # on an ordinary face
HEAD_PLACE = channels("head_x", "head_y", "head_z")
FAPU_POINTS = ("2.2", "3.1", "3.2", "3.3", "3.4", "3.5", "3.6", "8.3", "8.4", "9.15")
_UNITS = ("AU", "IRISD", "ES", "ENS", "MNS", "MW")
_UNIT_OF_CHANNEL = np.array([_UNITS.index(fap.unit) for fap in CHANNELS])


def fapu_distances(neutral: Mapping[str, Floats]) -> dict[str, float]:
    """Measure the five distances on an upright neutral face, given its feature points."""
    eye_line = (neutral["3.5"][1] + neutral["3.6"][1]) / 2
    lid_gaps = neutral["3.1"][1] - neutral["3.3"][1], neutral["3.2"][1] - neutral["3.4"][1]
    return {
        "IRISD": float(sum(lid_gaps) / 2),
        "ES": float(neutral["3.5"][0] - neutral["3.6"][0]),
        "ENS": float(eye_line - neutral["9.15"][1]),
        "MNS": float(neutral["9.15"][1] - neutral["2.2"][1]),
        "MW": float(neutral["8.3"][0] - neutral["8.4"][0]),
    }


def channel_units(distances: Mapping[str, float]) -> Floats:
    """Return how far a value of 1 moves each channel: a length on that face, or radians."""
    units = [RADIANS_PER_AU, *(distances[name] / FAPU_STEPS for name in _UNITS[1:])]
    return np.array(units)[_UNIT_OF_CHANNEL]
