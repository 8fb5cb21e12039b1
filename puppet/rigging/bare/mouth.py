"""Finding where a head's lips meet, and cutting them apart if they are sealed."""

from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats
from puppet.rigging.bare.scan import Scan
from puppet.rigging.skin import MM, Rim
from puppet.rigging.surface import surface_distance

_COLUMNS, _SEARCH = 17, 2.5 * MM
_LIP_DEPTH = 5 * MM  # lips meet no further than this behind their fronts


def parted_lips(scan: Scan) -> tuple[Scan, Rim]:
    """Return the scan with a mouth that can open, and its rim."""
    line, points = _seam(scan), scan.points
    above, below = (
        surface_distance(scan.edges, np.array([scan.nearest(points[name]) for name in lip]), 1)
        for lip in (("8.1", "8.5", "8.6"), ("8.2", "8.7", "8.8"))
    )
    lower_middle, corner = scan.nearest(points["8.2"]), scan.nearest(line[-1])
    upper_middle = scan.nearest(points["8.1"])
    from_upper, from_corner = (surface_distance(scan.edges, v, 1) for v in (upper_middle, corner))
    if from_upper[lower_middle] < 0.8 * (from_upper[corner] + from_corner[lower_middle]):
        return _cut(scan, scan.trace(scan.nearest(line[0]), corner, line, scan.skin), line)
    # The corners are where the two lips join.
    ends = [scan.nearest(end, scan.skin & (abs(above - below) < 2 * MM)) for end in line[[0, -1]]]
    halves = (
        scan.trace(ends[0], ends[1], line, side < 2 * MM) for side in (above - below, below - above)
    )
    return scan, Rim(*halves)


def _seam(scan: Scan) -> Floats:
    """The tracker's line is a millimetre or so out, so follow the crease nearest to it."""
    pairs = (("8.4", "2.5"), ("2.7", "2.9"), ("2.2", "2.3"), ("2.6", "2.8"), ("8.3", "2.4"))
    rough = np.array([(scan.points[a] + scan.points[b]) / 2 for a, b in pairs])
    x = np.linspace(rough[0, 0], rough[-1, 0], _COLUMNS)
    rises = np.linspace(-_SEARCH, _SEARCH, 21)
    y = np.interp(x, rough[:, 0], rough[:, 1])[:, None] + rises
    depths = scan.depths(x[:, None], y, scan.skin)
    depths = np.maximum(depths, depths.max(axis=1, keepdims=True) - _LIP_DEPTH)
    deepest = (depths + 0.15 * abs(rises)).argmin(axis=1)
    found = (values[np.arange(_COLUMNS), deepest] for values in (y, depths))
    return np.column_stack([x, *(np.polynomial.Polynomial.fit(x, v, 6)(x) for v in found)])


def _cut(scan: Scan, chain: Indices, line: Floats) -> tuple[Scan, Rim]:
    positions, triangles, inner = scan.positions.copy(), scan.triangles.copy(), chain[1:-1]
    positions[chain, 1] = np.interp(positions[chain, 0], line[:, 0], line[:, 1])
    doubles = np.arange(len(positions))
    doubles[inner] = len(positions) + np.arange(len(inner))
    lower = _below(triangles, chain)
    triangles[lower] = doubles[triangles[lower]]
    cut = replace(scan, positions=np.vstack([positions, positions[inner]]), triangles=triangles)
    return cut, Rim(chain, doubles[chain])


def _below(triangles: Indices, chain: Indices) -> Indices:
    """Return the triangles that touch a chain from below. It runs toward +X."""
    near = np.flatnonzero(np.isin(triangles, chain[1:-1]).any(axis=1))
    own = triangles[near]
    joins = {
        (a, b): n for n, t in enumerate(own.tolist()) for a, b in zip(t, t[1:] + t[:1], strict=True)
    }
    inner, leftward = (
        set(chain[1:-1].tolist()),
        set(zip(chain[1:].tolist(), chain[:-1].tolist(), strict=True)),
    )
    beside = np.zeros((len(near), len(near)), bool)
    for (a, b), n in joins.items():
        if a in inner and (b, a) in joins and not {(a, b), (b, a)} & leftward:
            beside[n, joins[b, a]] = True
    # Corners go anticlockwise, so a triangle below the chain runs along it backward.
    fans = connected_components(beside)[1]
    return near[np.isin(fans, [fans[joins[edge]] for edge in leftward if edge in joins])]
