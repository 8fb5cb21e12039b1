"""What the mouth does between phrases: it rests, and in a long pause it is handed back."""

from dataclasses import replace

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.speech.phones import SILENCE
from puppet.speech.timeline import Phone, Timeline

# A mouth takes its shape before the sound, and lets it go afterwards.
PREPARES_S, RELAXES_S = 0.09, 0.12
HANDED_BACK_AFTER_S = 1.0
_FOREVER_S = 1e9
_KEPT_S, _FADES_S = 0.15, 0.2


def phrases(timeline: Timeline, parted_by_s: float) -> Floats:
    """Return the start and end of each run of phones with no pause this long in it."""
    spans = np.array([phone[:2] for phone in timeline.phones]).reshape(-1, 2)
    apart = spans[1:, 0] - spans[:-1, 1] >= parted_by_s
    first, last = np.r_[True, apart][: len(spans)], np.r_[apart, True][: len(spans)]
    return np.column_stack([spans[first, 0], spans[last, 1]])


def with_rests(timeline: Timeline) -> Timeline:
    """Add a silent phone to each pause that leaves time to rest, and before and after it all."""
    edges = np.r_[-_FOREVER_S, phrases(timeline, PREPARES_S + RELAXES_S).ravel(), _FOREVER_S]
    rests = [
        Phone(a + RELAXES_S, b - PREPARES_S, SILENCE) for a, b in edges.reshape(-1, 2).tolist()
    ]
    return replace(timeline, phones=tuple(sorted([*timeline.phones, *rests])))


def distances(spans: Floats, t: Floats) -> Floats:
    """Return how far each time is from the nearest of these spans, which are in order."""
    starts, ends = np.r_[spans[:, 0], np.inf], np.r_[-np.inf, spans[:, 1]]
    following = np.searchsorted(starts, t)
    until_next: Floats = starts[following] - t
    since_last: Floats = t - ends[following]
    return np.minimum(until_next, since_last).clip(0)


def presence(timeline: Timeline, t: Floats) -> Floats:
    """Return how far speech has taken the mouth from whatever else moves it."""
    away_s = distances(phrases(timeline, HANDED_BACK_AFTER_S), t)
    return smoothstep(_KEPT_S + _FADES_S, _KEPT_S, away_s)
