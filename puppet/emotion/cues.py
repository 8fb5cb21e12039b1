"""The few movements that expressions are made of, and the energy that is in them.

Each cue is scaled by the root of its spring's stiffness, so that 1 is a strong move.
"""

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import Floats, channels, fap_vector
from puppet.mpeg4.lids import lid_closures

_LOWER_LIP_DROP = fap_vector({"raise_b_midlip_o": -1})
_LINEAR = {
    "inner brows": fap_vector({"raise_?_i_eyebrow": 1 / 2}) / 170,
    "outer brows": fap_vector({"raise_?_m_eyebrow": 1 / 4, "raise_?_o_eyebrow": 1 / 4}) / 190,
    "brows together": fap_vector({"squeeze_?_eyebrow": 1 / 2}) / 80,
    # An opening mouth pulls its corners down, which is not a frown.
    "corners up": (fap_vector({"raise_?_cornerlip_o": 1 / 2}) + 0.3 * _LOWER_LIP_DROP) / 280,
    "corners back": fap_vector({"stretch_?_cornerlip_o": 1 / 2}) / 260,
    "upper lip up": fap_vector({"lower_t_midlip_o": -1}) / 260,
    "nose up": fap_vector({"raise_nose": 1}) / 300,
    "mouth open": _LOWER_LIP_DROP / 550,
    "eyes wide": fap_vector({}),
}
CUES = tuple(_LINEAR)
_READING = np.array(list(_LINEAR.values())).T
_OPEN, _EYES = CUES.index("mouth open"), CUES.index("eyes wide")
_BROWS, _STIFFER_DOWN = slice(0, 2), 0.3  # brows do not fall as far as they rise
_SPEECH_OPENING = 0.6  # talking holds the mouth about this far open, so it does not count
_MOST_SHUT, _EYES_WEIGHT = 0.3, 0.9  # any further is a blink, or a look down
_WINK = 0.4  # the difference between the eyes' closures
_TURNS, _DOUBTFUL_TURN = channels("head_pitch", "head_yaw"), np.array([45_000, 60_000])


def cues_of(faps: Floats) -> Floats:
    """Return the cues of a frame, or of each of many."""
    cues = faps @ _READING
    cues[..., _OPEN] -= cues[..., _OPEN].clip(0, _SPEECH_OPENING)
    cues[..., _BROWS] += _STIFFER_DOWN * np.minimum(cues[..., _BROWS], 0)
    # The more open eye speaks for both, so that a wink says nothing.
    cues[..., _EYES] = -_EYES_WEIGHT * np.minimum(lid_closures(faps).min(axis=-1), _MOST_SHUT)
    # A face that is turned away is measured less well.
    return cues / (1 + ((faps[..., _TURNS] / _DOUBTFUL_TURN) ** 2).sum(axis=-1, keepdims=True))


def winks_in(faps: Floats) -> NDArray[np.bool_]:
    return np.ptp(lid_closures(faps), axis=-1) > _WINK


def energy(moves: Floats) -> float:
    """Potential for displacements (equation 4.1), and kinetic for speeds (equation 4.3)."""
    return 0.5 * float(moves @ moves)


def held(frames: Floats) -> Floats:
    """Return how far each column stayed from rest throughout. Syllables and blinks do not stay."""
    return np.maximum(frames.min(axis=0), 0) + np.minimum(frames.max(axis=0), 0)
