"""The lips' zones. Their rim stays one smooth curve, so shut lips stay shut between the points."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from puppet.avatar.rig import Indices
from puppet.mpeg4 import DIRECTIONS, Fap, Floats, smoothstep
from puppet.rigging.skin import MM, Skin
from puppet.rigging.surface import normalised, raised_cosine

# Each inner point and its outer twin, from the right corner to the left.
_UPPER = {"2.5": "8.4", "2.7": "8.6", "2.2": "8.1", "2.6": "8.5", "2.4": "8.3"}
_LOWER = {"2.5": "8.4", "2.9": "8.8", "2.3": "8.2", "2.8": "8.7", "2.4": "8.3"}
OUTER_TWIN = _UPPER | _LOWER
INNER_TWIN = {outer: inner for inner, outer in OUTER_TWIN.items()}
_UPPER_RADIUS, _LOWER_RADIUS, _CORNER_RADIUS = 21 * MM, 22 * MM, 40 * MM  # beyond the lip
_FOLLOWED_WITHIN = 60 * MM  # skin follows no part of the rim that is further off
_RUNS_A_LIP = 32
# Lips press together more toward the corners, so a mouth opens from its middle outward.
_OVERLAP = ((0, 0.25, 0.55, 0.8, 1), np.array([0.4, 0.4, 0.9, 1.5, 0.7]) * MM)


class Lips:
    def __init__(self, skin: Skin) -> None:
        self._skin, self._rim = skin, skin.lips.whole
        self._upper = np.isin(self._rim, skin.lips.upper)
        right, left = skin.at("2.5")[0], skin.at("2.4")[0]
        self._away = skin.distance(self._rim)
        x = (2 * skin.positions[:, 0] - left - right) / (left - right)
        # Toward the corners the columns lean out, as the lips' own outline does.
        lean = np.maximum(abs(x) - 0.5, 0) * 0.6 * smoothstep(1.5 * MM, 9 * MM, self._away)
        self._x = (x - np.sign(x) * lean).clip(-1, 1)
        self._across = self._x[self._rim]
        self._near = np.flatnonzero(self._away < _CORNER_RADIUS + 8 * MM)
        self._shares = _rim_shares(skin, self._near, self._away[self._near])
        middle = np.where(self._upper, _UPPER_RADIUS, _LOWER_RADIUS)
        radii = self._spread(middle + (_CORNER_RADIUS - middle) * self._across**2) + 1e-9
        thickness = self._spread(np.where(self._upper, *map(self._thickness, (_UPPER, _LOWER))))
        self._within = raised_cosine(self._away, 1.1 * thickness + 1e-9)
        self._falloff = raised_cosine(self._away - thickness, radii)

    def zone(self, fap: Fap) -> Floats:
        """An outer point carries the whole lip; its inner twin only changes the lip's thickness."""
        inner = INNER_TWIN.get(fap.point, fap.point)
        upper, lower = self._along(inner, sideways=DIRECTIONS[fap.motion][0] != 0)
        # A lip moves in columns, which keeps its thickness. Skin further off follows the rim.
        columns = lower + (upper - lower) * self._spread(self._upper * 1.0)
        following = self._spread(columns[self._rim])
        field = columns + (following - columns) * smoothstep(2 * MM, 16 * MM, self._away)
        return field * (self._within if fap.point == inner else self._falloff)

    def undisturbed(self, field: Floats, in_depth: bool = False) -> Floats:
        """Take out of a field of moves whatever would change the outline of the rim."""
        return field - self._spread(field[self._rim] * (1, 1, in_depth)) * self._falloff[:, None]

    def _spread(self, on_rim: Floats) -> Floats:
        """Give each vertex near the lips the values of the nearest part of the rim."""
        values = np.zeros((len(self._away), *on_rim.shape[1:]))
        values[self._near] = self._shares @ on_rim
        return values

    def _along(self, point: str, sideways: bool) -> list[Floats]:
        """Return how much of an inner point's move each lip makes, at each vertex's X."""
        if sideways:
            outward = self._x * self._place(point)
            return [(outward + outward**2 * (3 - outward**2) / 2) / 2] * 2
        curves = []
        for lip in (_UPPER, _LOWER):
            at_points = _arcs(np.array([self._place(name) for name in lip]))
            curves.append(_arcs(self._x) @ np.linalg.pinv(at_points) @ np.isin(list(lip), point))
        return curves

    def _place(self, point: str) -> float:
        return float(self._x[self._skin.points[point]])

    def _thickness(self, lip: dict[str, str]) -> Floats:
        sizes = [self._away[self._skin.points[outer]] + 1e-6 for outer in lip.values()]
        return np.interp(self._across, [self._place(inner) for inner in lip], sizes)


def _rim_shares(skin: Skin, near: Indices, away: Floats) -> sparse.csr_array:
    """Return how much each vertex near the lips follows each vertex of the rim.

    A fine rim is searched from in runs, and the nearest vertex of each run stands for it.
    """
    rim, shares, places = skin.lips.whole, [], []
    for lip in (skin.lips.upper, skin.lips.lower[~np.isin(skin.lips.lower, skin.lips.upper)]):
        for run in np.array_split(lip, min(len(lip), _RUNS_A_LIP)):
            distances, nearest = (each[near] for each in skin.nearest(run, _FOLLOWED_WITHIN))
            shares.append(((away + 1e-6) / (distances + 1e-6)) ** 6)
            places.append(np.searchsorted(rim, nearest))
    rows = np.tile(np.arange(len(near)), len(shares))
    shape = len(near), len(rim)
    return normalised(sparse.csr_array((np.ravel(shares), (rows, np.ravel(places))), shape))


def _arcs(across: Floats) -> Floats:
    """Five curves that make up a lip: tilts, a smile's parabola, and an open mouth's oval."""
    oval = (1 - across**2) ** 0.8
    return np.column_stack([np.ones_like(across), across, across**2, oval, oval * across])


def lips_sealed(skin: Skin) -> Skin:
    """Lips are often modelled a hair apart, which would show a line of teeth."""
    x, y, _ = skin.positions.T
    upper, lower = skin.lips.upper, skin.lips.lower
    gap = np.interp(x, x[upper], y[upper]) - np.interp(x, x[lower], y[lower])
    gap += np.interp(abs(x - x[upper[[0, -1]]].mean()) * 2 / np.ptp(x[upper]), *_OVERLAP)
    to_upper, to_lower = skin.distance(upper), skin.distance(lower)
    gap = skin.smoothed(gap, passes=3)
    rise = (to_upper - to_lower) / (to_upper + to_lower + 1e-9)
    rise *= raised_cosine(np.minimum(to_upper, to_lower), 12 * MM)
    return replace(skin, positions=skin.positions + np.outer(rise * gap / 2, (0, 1, 0)))
