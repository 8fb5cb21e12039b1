"""A user's mesh while it is being rigged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra

from puppet.avatar.geometry import welded
from puppet.avatar.rig import Indices
from puppet.errors import PuppetError
from puppet.mpeg4 import Floats
from puppet.rigging.rays import first_hits, front_depths
from puppet.rigging.sighting import Points
from puppet.rigging.skin import MM
from puppet.rigging.surface import neighbours, with_lengths

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Scan:
    """Its vertices are welded, so its skin is whole across the seams of its texture."""

    positions: Floats
    triangles: Indices
    points: Points

    @cached_property
    def edges(self) -> sparse.csr_array:
        return with_lengths(neighbours(self.triangles, len(self.positions)), self.positions)

    @cached_property
    def pieces(self) -> Indices:
        """The number of the loose piece that each vertex belongs to."""
        return connected_components(self.edges)[1]

    @cached_property
    def skin(self) -> Mask:
        nose = first_hits(self.positions, self.triangles, self.points["9.3"][None, :2])[0][0, 0]
        return self.pieces == self.pieces[nose]

    def nearest(self, place: Floats, among: Mask | None = None) -> int:
        distances = np.linalg.norm(self.positions - place, axis=1)
        return int((distances + ~(self.skin if among is None else among)).argmin())

    def depths(self, x: Floats, y: Floats, of: Mask) -> Floats:
        return front_depths(self.positions, self.triangles[of[self.triangles[:, 0]]], x, y)

    def trace(self, start: int, end: int, line: Floats, among: Mask) -> Indices:
        """Return the chain of edges that keeps closest to a line, given in order of X."""
        x, y, z = self.positions.T
        _, line_y, line_z = (np.interp(x, line[:, 0], column) for column in line.T)
        astray = ((y - line_y) / (0.5 * MM)) ** 2 + ((z - line_z) / (2.5 * MM)) ** 2
        costs = self.edges.multiply(1 + astray + 1e5 * ~among).tocsr()
        _, previous = dijkstra(costs, indices=end, return_predecessors=True)
        chain = [start]
        while chain[-1] != end and chain[-1] >= 0:
            chain.append(previous[chain[-1]])
        if chain[-1] < 0 or len(chain) < 5:
            raise PuppetError("its face has too few triangles to be rigged")
        return np.array(chain)


def make_scan(positions: Floats, triangles: Indices, points: Points) -> Scan:
    """Weld the mesh's open edges. A loose piece that only touches the skin stays loose."""
    open_ends = np.flatnonzero((neighbours(triangles, len(positions)) == 1).sum(axis=1))
    own = np.arange(len(positions))
    own[open_ends] = -1
    first, twin = welded(np.c_[positions.round(7), own])
    return Scan(positions[first], twin[triangles], points)
