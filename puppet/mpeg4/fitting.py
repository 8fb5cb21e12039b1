"""Finding the mix of shapes that moves the feature points most nearly as some FAPs do."""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np

from puppet.mpeg4.clip import blocks
from puppet.mpeg4.faps import CHANNELS, Floats, fap_vector
from puppet.mpeg4.lips import JAW, WITH_JAW, lip_gaps
from puppet.mpeg4.units import channel_units

# Millimetres on an ordinary face, so that no FAP counts for more because its unit is small.
_SIZES = channel_units({"IRISD": 0, "ES": 63, "ENS": 48, "MNS": 22, "MW": 52})
_SIZES *= [fap.region in ("mouth", "brows", "cheeks") and fap.unit != "AU" for fap in CHANNELS]
# A camera cannot measure these well, or at all.
_SIZES *= 1 - 0.7 * fap_vector({"push_t_lip": 1, "push_b_lip": 1, "depress_chin": 1})
WHOLE_FACE = np.vstack([np.diag(_SIZES), 2 * _SIZES[0] * lip_gaps(np.eye(len(CHANNELS))).T])
# With only vowels to choose from, how far the lips are apart must outweigh all else.
OPENING = np.vstack([np.diag(_SIZES), 12 * _SIZES[0] * lip_gaps(np.eye(len(CHANNELS))).T[:1]])
MOOD = np.diag(
    _SIZES
    * fap_vector(
        {"raise_?_cornerlip": 1} | {fap.name: 1 for fap in CHANNELS if fap.region == "brows"}
    )
)
MOOD[:, JAW] -= MOOD @ WITH_JAW  # corners that the jaw pulls down are no frown
_RESTRAINT = 1.2  # millimetres that a whole shape must gain, or opposites would be used to cancel
_FEW, _STRIDE, _STEPS, _AT_ONCE = 7, 0.07, 70, 512


class Fit:
    """Non-negative least squares, for many frames at once."""

    def __init__(
        self, shapes: Mapping[str, Floats], measures: Floats, reluctance: Floats | float = 1.0
    ) -> None:
        """A shape's `reluctance` multiplies what it must gain."""
        self.roles = list(shapes)
        moves = measures @ np.reshape(list(shapes.values()), (-1, len(CHANNELS))).T
        gram = moves.T @ moves + (_RESTRAINT * reluctance) ** 2 * np.eye(len(shapes))
        self._scales = 1 / np.sqrt(np.diag(gram))
        self._pulls = measures.T @ moves * self._scales
        solver = _by_trying_all if len(shapes) <= _FEW else _by_splitting
        self._solve = solver(gram * np.outer(self._scales, self._scales))

    def weights(self, faps: Floats) -> Floats:
        pulls = np.atleast_2d(faps) @ self._pulls
        found = np.vstack([self._solve(pulls[rows]) for rows in blocks(len(pulls), _AT_ONCE)])
        return (found * self._scales).reshape(*faps.shape[:-1], len(self.roles))


def _by_trying_all(gram: Floats) -> Callable[[Floats], Floats]:
    """This is exact, even for shapes as alike as the vowels."""
    subsets = np.array(list(product((0, 1), repeat=len(gram))))
    inverses = np.linalg.pinv(gram * subsets[:, None] * subsets[..., None], hermitian=True)

    def solve(pulls: Floats) -> Floats:
        tries = pulls @ inverses
        gains = np.where((tries > -1e-9).all(axis=2), (tries * pulls).sum(axis=2), -1)
        return tries[gains.argmax(axis=0), range(len(pulls))].clip(0)

    return solve


def _by_splitting(gram: Floats) -> Callable[[Floats], Floats]:
    """Peaceman-Rachford splitting, which comes within about 0.02 of the best weights."""
    inverse = 2 * np.linalg.inv(gram + _STRIDE * np.eye(len(gram)))
    reflection = (_STRIDE * inverse - np.eye(len(gram))).astype(np.float32)

    def solve(pulls: Floats) -> Floats:
        now = start = (pulls @ inverse).astype(np.float32)
        for _ in range(_STEPS):
            now = abs(now) @ reflection
            now += start
        return np.maximum(now, 0)

    return solve
