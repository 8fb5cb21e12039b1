"""A louder voice comes from a wider mouth."""

import numpy as np

from puppet.mpeg4 import Floats
from puppet.speech.lips.pauses import distances, phrases
from puppet.speech.timeline import LEVEL_STEP_S, Timeline

_DECIBELS, _EFFORTS = (-30, -12, 0, 8), (0.3, 0.6, 0.95, 1.25)
_LOUD = 88  # the percentile of a speaker's levels that counts as 0 dB
_SYLLABLE = np.hanning(15) / np.hanning(15).sum()


def effort(level: Floats, loud: float) -> Floats:
    """Return how far the jaw goes, as a share of each viseme's own opening."""
    return np.interp(20 * np.log10(np.maximum(level, 1e-9) / max(loud, 1e-9)), _DECIBELS, _EFFORTS)


def efforts(timeline: Timeline, t: Floats) -> Floats:
    """Loudness is relative to the speaker, so that a quiet recording does not mumble."""
    times = (np.arange(len(timeline.levels)) + 0.5) * LEVEL_STEP_S
    speaking = distances(phrases(timeline, 0.05), times) == 0
    if not speaking.any():
        return np.ones(len(t))
    power = np.convolve(timeline.levels**2, _SYLLABLE)[len(_SYLLABLE) // 2 :][: len(times)]
    levels = np.sqrt(power)
    return effort(np.interp(t, times, levels), float(np.percentile(levels[speaking], _LOUD)))
