"""A small network that says how likely each phone is, every 10 ms. `tools/ear` trains it."""

from functools import cache

import numpy as np

from puppet.mpeg4 import Floats
from puppet.resources import ASSETS

SPACINGS = (1, 2, 4, 8, 1, 2, 4, 8)  # of the three hops that each layer sees
# How many hops its answer trails the sound. "files" sees as far ahead as behind.
DELAYS = {"live": 2, "files": 1 + sum(SPACINGS)}


@cache
def _weights(kind: str) -> dict[str, Floats]:
    with np.load(ASSETS / f"ear-{kind}.npz") as file:
        return {name: file[name].astype(np.float32) for name in file}


def scaled(spectra: Floats) -> Floats:
    return (spectra + 4) / 4


class Ear:
    """It remembers what it has heard, so sound may come in pieces of any length."""

    def __init__(self, kind: str) -> None:
        self.delay, self._centred, self._weights = DELAYS[kind], kind == "files", _weights(kind)
        self._pasts: dict[str, Floats] = {}

    def hear(self, spectra: Floats) -> Floats:
        """Return a row of probabilities, in the order of `PHONES`, for each spectrum."""
        weights = self._weights
        if not len(spectra):
            return np.zeros((0, len(weights["out_bias"])), np.float32)
        x, _ = self._layer("in", scaled(spectra), 1)
        for number, spacing in enumerate(SPACINGS):
            change, middle = self._layer(f"mix{number}", x, spacing)
            x = (middle if self._centred else x) + np.maximum(change, 0) @ weights[f"back{number}"]
        scores = np.maximum(x, 0) @ weights["out"] + weights["out_bias"]
        odds = np.exp(scores - scores.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def _layer(self, name: str, x: Floats, spacing: int) -> tuple[Floats, Floats]:
        past = self._pasts.get(name, np.repeat(x[:1], 2 * spacing, 0))
        rows = np.concatenate([past, x])
        self._pasts[name] = rows[-2 * spacing :]
        taps = [rows[start : start + len(x)] for start in (0, spacing, 2 * spacing)]
        return np.hstack(taps) @ self._weights[name] + self._weights[f"{name}_bias"], taps[1]
