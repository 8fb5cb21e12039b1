"""Bending a deformable template until it encloses a feature."""

from collections.abc import Callable

import cv2
import numpy as np

from puppet.mpeg4 import Floats

ALONG = np.linspace(-1, 1, 13)
# From rows of parameters to rows x (upper, lower) x `ALONG` x (x, y).
Curves = Callable[[Floats], Floats]
_APART = np.array([(0, -1.2), (0, 1.2)])[:, None]  # from each curve to just outside it, in pixels
_ROUNDS = (2.0, 1.0, 1.0, 0.5)
_STIFFNESS = 0.012


def fitted(curves: Curves, start: Floats, steps: Floats, evidence: Floats) -> Floats:
    """Return the curves with the most evidence just inside them, and the least just outside.

    `steps` is how far each parameter may move for the same small cost.
    """
    evidence = evidence / max(float(evidence.std()), 1e-6)
    now, tries = start, np.array([0, -1, 1, -2, 2])
    for size in _ROUNDS:
        for step in np.diag(steps):
            tried = now + np.outer(tries * size / 2, step)
            lines = curves(tried)
            contrast = _mean_on(evidence, lines - _APART) - _mean_on(evidence, lines + _APART)
            now = tried[
                np.argmax(contrast - _STIFFNESS * (((tried - start) / steps) ** 2).sum(axis=1))
            ]
    return curves(now[None])[0]


def _mean_on(picture: Floats, lines: Floats) -> Floats:
    places = lines.reshape(len(lines), -1, 2).astype(np.float32)
    return np.asarray(cv2.remap(picture, places, None, cv2.INTER_LINEAR), np.float32).mean(axis=1)


def area(centre: Floats, half_width: float, up: float, down: float) -> tuple[slice, slice]:
    """Return the rows and columns of a box round a point."""
    x, y = centre[:2]
    rows = slice(max(round(y - up), 0), round(y + down) + 1)
    return rows, slice(max(round(x - half_width), 0), round(x + half_width) + 1)


def lowest(picture: Floats, within: tuple[slice, slice]) -> Floats:
    return np.add(
        cv2.minMaxLoc(picture[within])[2], (within[1].start, within[0].start), dtype=float
    )
