"""The likeliest phone in each hop, given how likely each is by itself."""

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import Floats

SHORTEST = 3  # hops
_CHANGE_COSTS = 2.0


def best_path(scores: Floats) -> NDArray[np.intp]:
    """Take hops x phones of log odds. Every phone lasts, and a change has to pay for itself."""
    hops = len(scores)
    if hops < SHORTEST:
        return np.full(hops, scores.sum(0).argmax())
    sums = np.vstack([np.zeros(scores.shape[1]), scores.cumsum(0, dtype=float)])
    # A run of one phone from a to b is worth sums[b] - sums[a], so each keeps only its best start.
    best, before = np.zeros(hops + 1), np.zeros((hops + 1, 2), np.intp)
    best[1:SHORTEST] = -np.inf
    entries, starts = np.full(scores.shape[1], -np.inf), np.zeros(scores.shape[1], np.intp)
    for end in range(SHORTEST, hops + 1):
        entry = best[end - SHORTEST] - sums[end - SHORTEST]
        starts[entry > entries] = end - SHORTEST
        np.maximum(entries, entry, out=entries)
        totals = entries + sums[end]
        phone = totals.argmax()
        best[end], before[end] = totals[phone] - _CHANGE_COSTS, (starts[phone], phone)
    path, end = np.empty(hops, np.intp), hops
    while end:
        start = int(before[end, 0])
        path[start:end], end = before[end, 1], start
    return path
