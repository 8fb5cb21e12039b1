"""Moving a finished rig's feature points, and resizing their zones."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from puppet.avatar.geometry import welded
from puppet.avatar.rig import Basis, Rig, offset_rows
from puppet.avatar.spans import SpanDrive
from puppet.errors import PuppetError
from puppet.mpeg4 import CHANNELS, DIRECTIONS, Floats, smoothstep
from puppet.rigging.skin import MM
from puppet.rigging.surface import edge_lengths, raised_cosine, surface_distance

RADII = (8 * MM, 120 * MM)
# The rims of the lips and lids, from corner to corner. They must meet, so no edit touches them.
_RIMS = (
    "2.4 2.6 2.2 2.7 2.5",
    "2.4 2.8 2.3 2.9 2.5",
    "3.7 3.1 3.11 3.3 3.7",
    "3.8 3.2 3.12 3.4 3.8",
)
_RIM_CLEARANCE = (3 * MM, 10 * MM)
_RIDES_WITHIN = 8 * MM
_FAINT, _FAINT_AT = 0.2, 0.7  # a raised cosine has fallen this low at this share of its radius
_BELL = 2.8  # the Gaussian that is most like one


class Zone(NamedTuple):
    vertex: int
    radius: float


class ZoneEditor:
    def __init__(self, rig: Rig) -> None:
        if not isinstance(rig.drive, SpanDrive) or "9.3" not in rig.point_vertices:
            raise PuppetError("This avatar moves by its own shapes, and has no zones to edit.")
        self.rig, positions = rig, rig.mesh.positions
        self._offsets = _whole(rig)
        triangles = np.vstack(
            [
                s.triangles
                for s in rig.surfaces
                if np.isin([*rig.point_vertices.values()], s.triangles).sum() > 8
            ]
        )
        self.skin = np.unique(triangles)
        first, self._twin = welded(positions)  # or a zone would stop at a seam of the texture
        self._edges = edge_lengths(positions[first], self._twin[triangles])
        self._tree = KDTree(positions[self.skin])
        self._free = self._clear_of_rims() * self._riding()
        self.points = {n: v for n, v in rig.point_vertices.items() if v in self.skin}
        self.targets: dict[str, list[int]] = {}
        for target, channel in enumerate(rig.drive.channels):
            if CHANNELS[channel].point in self.points and CHANNELS[channel].motion in DIRECTIONS:
                self.targets.setdefault(CHANNELS[channel].point, []).append(target)
        rims = " ".join(_RIMS).split()
        self.zones = {point: self._measured(point) for point in self.targets if point not in rims}

    def nearest(self, place: Floats) -> int:
        return int(self.skin[self._tree.query(place)[1]])

    def strengths(self, rig: Rig, point: str) -> Floats:
        """Return how much each vertex of an edited rig goes with a point, from 0 to 1."""
        field = np.zeros(len(rig.mesh.positions))
        moves = rig.basis.offsets[:, self.targets[point][:1]].toarray().reshape(-1, 3)
        field[rig.basis.vertices] = np.linalg.norm(moves, axis=1)
        return (field / max(field[self.skin].max(), 1e-12)).clip(0, 1)

    def edited(self, zones: dict[str, Zone]) -> Rig:
        rig, changes = self.rig, sparse.lil_array(self._offsets.shape[::-1], dtype=np.float32)
        for point, zone in zones.items():
            old, new = (self._distances(z.vertex) / z.radius for z in (self.zones[point], zone))
            # What was sculpted into a zone stays: it is only faded, or carried further.
            faded = np.expm1(np.minimum(_BELL * (old**2 - new**2), 0))
            grown = np.maximum(raised_cosine(new, 1) - raised_cosine(old, 1), 0)
            for target in self.targets[point]:
                field = self._field(target)
                change = field * faded[:, None] + np.outer(grown, field[self.zones[point].vertex])
                changes[[target], :] = (change * self._free[:, None]).ravel()
        vertices = {point: zone.vertex for point, zone in zones.items()}
        return replace(
            rig,
            basis=Basis.of(self._offsets + changes.T),
            point_vertices=rig.point_vertices | vertices,
            points=rig.points | {point: rig.mesh.positions[v] for point, v in vertices.items()},
        )

    def _field(self, target: int) -> Floats:
        return self._offsets[:, [target]].toarray().reshape(-1, 3)

    def _distances(self, vertex: int) -> Floats:
        """Brows and a moustache are as far as the skin that they lie on."""
        return surface_distance(self._edges, self._twin[vertex], 2 * RADII[1])[
            self._twin[self._under]
        ]

    def _measured(self, point: str) -> Zone:
        vertex, strengths = self.points[point], self.strengths(self.rig, point)[self.skin]
        reached = self._distances(vertex)[self.skin][strengths > _FAINT]
        return Zone(
            vertex,
            float(np.clip(np.percentile(reached, 90) / _FAINT_AT if len(reached) else 0, *RADII)),
        )

    def _riding(self) -> Floats:
        """Return which vertices are skin, or have always moved as the skin beneath them does."""
        apart, nearest = self._tree.query(self.rig.mesh.positions)
        self._under = self.skin[nearest]
        own = sparse.csr_array(self._offsets)
        unlike, moved = (
            np.asarray(abs(rows).sum(axis=1)).reshape(-1, 3).sum(1)
            for rows in (own - own[offset_rows(self._under)], own)
        )
        return ((apart < 1e-6) | ((apart < _RIDES_WITHIN) & (unlike < 0.5 * moved))) * 1.0

    def _clear_of_rims(self) -> Floats:
        known, steps = self.rig.points, np.linspace(0, 1, 8)[:, None]
        rims = [
            known[one] + (known[other] - known[one]) * steps
            for rim in map(str.split, _RIMS)
            for one, other in pairwise(rim)
            if one in known and other in known
        ]
        # Seen from the front, so that the lining behind the lips is held too.
        apart, _ = KDTree(np.vstack(rims)[:, :2]).query(self.rig.mesh.positions[:, :2])
        return smoothstep(*_RIM_CLEARANCE, apart)


def _whole(rig: Rig) -> sparse.csc_array:
    """Return the rig's targets, with rows for every vertex."""
    moves = rig.basis.offsets.tocoo()
    rows = offset_rows(rig.basis.vertices)[moves.row]
    return sparse.csc_array(
        (moves.data, (rows, moves.col)), (rig.mesh.positions.size, moves.shape[1])
    )
