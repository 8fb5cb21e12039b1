"""What lies in front, at places in a flat view of a mesh."""

import numpy as np

from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats


def first_hits(seen: Floats, triangles: Indices, places: Floats) -> tuple[Indices, Floats]:
    """Return the corners of the nearest triangle at each place, and their shares: NaN for a miss.

    `seen` holds each vertex's X, Y and nearness.
    """
    flat = seen[triangles, :2]
    low, high = flat.min(axis=1), flat.max(axis=1)
    within = ((high >= places.min(axis=0)) & (low <= places.max(axis=0))).all(axis=1)
    triangles, flat, (left, bottom), (right, top) = (
        triangles[within],
        flat[within],
        low[within].T,
        high[within].T,
    )
    corners, shares = np.zeros((len(places), 3), int), np.full((len(places), 3), np.nan)
    for row, (x, y) in enumerate(places):
        near = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
        u, v = (flat[near] - (x, y)).T
        areas = (u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]).T
        whole = areas.sum(axis=1, keepdims=True)
        if (inside := (areas * whole >= 0).all(axis=1) & (whole[:, 0] != 0)).any():
            own, parts = triangles[near[inside]], areas[inside] / whole[inside]
            front = (seen[own, 2] * parts).sum(axis=1).argmax()
            corners[row], shares[row] = own[front], parts[front]
    return corners, shares


def front_depths(positions: Floats, triangles: Indices, x: Floats, y: Floats) -> Floats:
    """Return the Z of the surface seen from straight ahead, or -1 where there is none."""
    x, y = np.broadcast_arrays(x, y)
    corners, shares = first_hits(positions, triangles, np.column_stack([x.ravel(), y.ravel()]))
    return np.nan_to_num((positions[corners, 2] * shares).sum(axis=1), nan=-1).reshape(x.shape)
