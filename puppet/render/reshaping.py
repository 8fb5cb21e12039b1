"""Positions and normals of the vertices that a rig's targets move."""

import numpy as np

from puppet.avatar import Rig
from puppet.avatar.geometry import face_normals, touching, unit, welded
from puppet.avatar.material import Shading
from puppet.mpeg4 import Floats

_FLAT = (Shading.TOON, Shading.UNLIT)  # their makers set the normals by hand, to stay as they are


class Reshaper:
    def __init__(self, rig: Rig) -> None:
        mesh, self._moved = rig.mesh, rig.basis.vertices
        self._rest = mesh.positions[self._moved].astype(np.float32)
        self._positions = mesh.positions.astype(np.float32)
        shaded = [s.triangles for s in rig.surfaces if s.material.shading not in _FLAT]
        triangles = np.vstack([np.empty((0, 3), np.intp), *shaded])
        triangles = triangles[np.isin(triangles, self._moved).any(axis=1)]
        self._triangles = np.asfortranarray(triangles, np.intp)
        first, twin = welded(np.hstack([mesh.positions, mesh.normals.round(2)]))
        self._gather = touching(twin[triangles], len(first))[twin[self._moved]]
        # A file's own normals are kept, and change by as much as the triangles' do.
        self._authored = mesh.normals[self._moved].astype(np.float32) - self._normals()

    def reshaped(self, offsets: Floats) -> Floats:
        positions = self._rest + offsets
        self._positions[self._moved] = positions
        return np.hstack([positions, self._authored + self._normals()], dtype=np.float32)

    def _normals(self) -> Floats:
        return unit(self._gather @ face_normals(self._positions, self._triangles))
