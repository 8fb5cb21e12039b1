"""Neighbouring sounds share the mouth: the s of "soon" is already round.

Each phone pulls each part of the mouth toward its viseme, less so with distance in time, as in
Cohen and Massaro's dominance model. The figures are Puppet's own.
"""

from collections.abc import Callable

import numpy as np

from puppet.mpeg4 import VISEMES, Floats
from puppet.speech.phones import PHONES, SILENCE, VISEME_OF
from puppet.speech.timeline import Timeline

PARTS = ("jaw", "lips", "rounding", "tongue")
# How much each viseme needs each part. A k is made out of sight, and leaves the lips to others.
_NEEDS = {
    "pp": (0.9, 1.2, 0.1, 0.05), "ff": (1.2, 1.2, 0.3, 0.05), "th": (1.2, 1.0, 0.25, 4.0),
    "dd": (0.8, 0.5, 0.1, 1.5), "kk": (0.3, 0.25, 0.05, 0.8), "ch": (2.0, 1.8, 1.8, 0.5),
    "ss": (2.5, 1.2, 0.25, 0.5), "nn": (0.4, 0.3, 0.08, 1.8), "rr": (0.8, 0.8, 0.8, 0.3),
    "aa": (1.6, 1.0, 0.7, 0.6), "e": (1.3, 1.0, 0.8, 0.6), "ih": (1.0, 1.0, 0.8, 0.6),
    "oh": (1.3, 1.2, 1.8, 0.6), "ou": (1.3, 1.6, 2.4, 0.6),
}  # fmt: skip
# Where a phone differs from its viseme: how much of the shape it takes, and how hard it pulls.
_WEAKER = {
    "AH": (0.6, 0.7), "AE": (0.9, 1), "IH": (0.85, 0.6), "Y": (0.8, 0.5), "UH": (0.8, 0.7),
    "N": (0.65, 1), "NG": (0.7, 0.6), "ER": (0.9, 0.8), "HH": (1, 0),
}  # fmt: skip
# For each part, how long before and after a phone its pull falls to a third.
_BEFORE_S = np.array([0.046, 0.044, 0.07, 0.03])
_AFTER_S = np.array([0.04, 0.038, 0.05, 0.025])
_EDGE_S = 0.045  # a phone pulls fully only this far inside its ends
_LEAD_S = 0.012  # the mouth moves a little before the sound changes
_NEIGHBOURS = 5


def _pull_of(phone: str) -> Floats:
    pull = np.zeros((len(PARTS), len(VISEMES) + 1))
    if phone == SILENCE:
        pull[:, 0] = 1
    else:
        share, strength = _WEAKER.get(phone, (1, 1))
        needs = np.array([(1, 1, 1, 1), *(_NEEDS[name] for name in VISEMES)][VISEME_OF[phone]])
        pull[:, 0] = needs * strength * (1 - share)
        pull[:, VISEME_OF[phone]] += needs * strength * share
    return pull


# Phones x parts x visemes, where viseme 0 is the resting mouth.
PULLS = np.array([_pull_of(phone) for phone in PHONES])
_NUMBER_OF = {phone: number for number, phone in enumerate(PHONES)}


def pulls(timeline: Timeline) -> Callable[[Floats], Floats]:
    """Return what gives times x parts x visemes. The timeline must have its rests."""
    starts, ends = np.array([phone[:2] for phone in timeline.phones]).T - _LEAD_S
    kinds = np.array([_NUMBER_OF[phone.name] for phone in timeline.phones])
    edges = np.minimum((ends - starts) / 2, _EDGE_S)
    starts, ends = starts + edges, ends - edges

    def at(t: Floats) -> Floats:
        total, current = np.zeros((len(t), *PULLS.shape[1:])), np.searchsorted(starts, t)
        for step in range(-_NEIGHBOURS, _NEIGHBOURS):
            near = (current + step).clip(0, len(starts) - 1)
            early = (starts[near] - t)[:, None] / _BEFORE_S
            late = (t - ends[near])[:, None] / _AFTER_S
            strength = np.exp(-(np.maximum(np.maximum(early, late), 0).clip(0, 50) ** 1.5))
            total += (strength * (near == current + step)[:, None])[..., None] * PULLS[kinds[near]]
        return total

    return at
