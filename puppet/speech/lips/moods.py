"""The expressions that a script asks for."""

import numpy as np

from puppet.mpeg4 import EXPRESSIONS, Floats, smoothstep
from puppet.speech.timeline import Timeline

STRENGTH = 0.8  # a full expression is a moment's, and too much to talk through
CHANGES_S = 0.3


def mood_weights(timeline: Timeline, t: Floats) -> Floats:
    """One mood fades out exactly as the next fades in, so a mood that goes on never dips."""
    weights = np.zeros((len(t), len(EXPRESSIONS)))
    for start, end, name in timeline.moods:
        near = slice(*np.searchsorted(t, [start, end + CHANGES_S]))
        begun, ended = (smoothstep(edge, edge + CHANGES_S, t[near]) for edge in (start, end))
        weights[near, list(EXPRESSIONS).index(name)] += (begun - ended) * STRENGTH
    return weights
