"""Lids that turn about the eyeball's centre until their rims meet."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from puppet.avatar.rig import Indices
from puppet.mpeg4 import FAPU_STEPS, Floats, smoothstep
from puppet.rigging.part import Moves
from puppet.rigging.skin import MM, Skin
from puppet.rigging.surface import neighbours, raised_cosine

# The closures between which a lid moves in a straight line.
_UPPER_KNOTS = (-0.4, -0.2, 0.0, 0.25, 0.5, 0.75, 1.0)
_LOWER_KNOTS = (-0.4, 0.0, 0.5)
_UPPER_RADIUS, _LOWER_RADIUS = 13 * MM, 13 * MM
_FURTHEST = 0.86  # of the eyeball's radius, above or below its centre, that a rim can go
_RELAXING_PASSES = 40
_FIRM = 1.5 * MM  # this much of a lid moves whole, so that its rim keeps its thickness


def lid_moves(skin: Skin, side: str, centre: Floats, overlap: float = 0) -> Moves:
    """Rims that are uneven need to `overlap` for the eye to be covered."""
    rim, upper, lower = skin.lids[side].whole, skin.lids[side].upper, skin.lids[side].lower
    top, bottom = (skin.points[p] for p in {"l": ("3.1", "3.3"), "r": ("3.2", "3.4")}[side])
    x, y, z = (skin.positions - centre).T
    radius, elevation = np.hypot(y, z), np.arctan2(y, z)
    upper_y, lower_y = (np.interp(x, x[half], y[half]) for half in (upper, lower))
    above = smoothstep(-0.2 * MM, 0.2 * MM, y - (upper_y + lower_y) / 2)
    beyond = np.maximum(skin.distance(rim) - _FIRM, 0)
    inside = lining(skin, rim)
    loose = smoothstep(0, _FIRM, beyond)

    def offsets(own: Indices, other_y: Floats, half: Floats, zone: float, closure: float) -> Floats:
        # Each rim vertex covers the same share of its own way to the other lid.
        height = y[own] + closure * (other_y[own] - y[own])
        turn = np.arcsin(np.clip(height / radius[own], -_FURTHEST, _FURTHEST)) - elevation[own]
        turn = np.interp(x, x[own], turn)
        # The turn falls away sharply at the eye's corners, which would crease the skin above.
        for _ in range(_RELAXING_PASSES):
            turn += (skin.smoothing @ turn - turn) * loose
        # The lining keeps up as a lid opens. As it shuts it lags, or it would swing through it.
        lag = np.where(inside, 3 if closure > 0 else 0, 1)
        angle = elevation + turn * half * raised_cosine(beyond * lag, zone)
        return np.column_stack([0 * x, radius * np.sin(angle) - y, radius * np.cos(angle) - z])

    lids = {
        "t": (_UPPER_KNOTS, upper, lower_y - overlap, above, _UPPER_RADIUS),
        "b": (_LOWER_KNOTS, lower, upper_y, 1 - above, _LOWER_RADIUS),
    }
    moves = {}
    for lid, (knots, own, other_y, half, zone) in lids.items():
        shapes = {knot: offsets(own, other_y, half, zone, knot) for knot in knots}
        for start, end in pairwise(knots):
            low = -np.inf if start == knots[0] else start * FAPU_STEPS
            high = np.inf if end == knots[-1] else end * FAPU_STEPS
            travel = (end - start) * (y[top] - y[bottom])
            slope = (shapes[end] - shapes[start]) / travel
            moves[f"close_{lid}_{side}_eyelid", low, high] = slope
    return moves


def lining(skin: Skin, rim: Indices) -> NDArray[np.bool_]:
    """Mark the socket's lining: the skin that the rim cuts off from the face."""
    off_rim = ~np.isin(np.arange(len(skin.positions)), rim)
    joined = neighbours(skin.triangles, len(off_rim)).multiply(off_rim).multiply(off_rim[:, None])
    _, pieces = connected_components(joined > 0)
    return off_rim & (pieces != pieces[skin.points["9.3"]])
