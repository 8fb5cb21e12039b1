"""A head's skin, with its feature points and the rims of its eyes and lips."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from puppet.avatar.geometry import vertex_normals
from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats
from puppet.rigging.surface import edge_lengths, nearest_source, smoothing, surface_distance

MM = 0.001


@dataclass(frozen=True)
class Rim:
    """The edge of an opening. Each half runs from corner to corner in order of X."""

    upper: Indices
    lower: Indices

    @property
    def whole(self) -> Indices:
        return np.union1d(self.upper, self.lower)


@dataclass(frozen=True)
class Skin:
    """Life size, upright and facing +Z, with the origin between the eyeballs."""

    positions: Floats
    triangles: Indices
    points: dict[str, int]
    lids: dict[str, Rim]  # by side, l or r, for each eye that is open
    lips: Rim

    @cached_property
    def normals(self) -> Floats:
        return vertex_normals(self.positions, self.triangles)

    @cached_property
    def smoothing(self) -> sparse.csr_array:
        return smoothing(self.triangles, len(self.positions))

    @cached_property
    def from_lids(self) -> Floats:
        rims = [rim.whole for rim in self.lids.values()]
        return self.distance(np.concatenate(rims)) if rims else np.ones(len(self.positions))

    @cached_property
    def _edges(self) -> sparse.csr_array:
        return edge_lengths(self.positions, self.triangles)

    def at(self, point: str) -> Floats:
        return self.positions[self.points[point]]

    def distance(self, sources: Indices | int, limit: float = 1.0) -> Floats:
        return surface_distance(self._edges, sources, limit)

    def nearest(self, sources: Indices, limit: float) -> tuple[Floats, Indices]:
        return nearest_source(self._edges, sources, limit)

    def smoothed(self, values: Floats, passes: int) -> Floats:
        for _ in range(passes):
            values = self.smoothing @ values
        return values
