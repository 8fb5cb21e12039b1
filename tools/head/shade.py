"""Baking how much light reaches each vertex, from depth maps of the head seen from all round."""

import numpy as np

from puppet.avatar.geometry import face_normals, unit
from puppet.mpeg4 import Floats
from puppet.rigging.part import Part
from puppet.rigging.skin import MM

_KEY = unit(np.array([-0.46, 0.42, 0.78]))  # as in shaders/lights.glsl
_KEY_SOFTNESS = 0.3
_SKY_RAYS, _KEY_RAYS = 110, 24
_CELL = 1.3 * MM
_GRAINS_PER_CELL = 3


def spiral(count: int) -> Floats:
    """Return directions spread evenly over the sphere, from the top down."""
    height = 1 - (2 * np.arange(count) + 1) / count
    turn, across = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    return np.column_stack([across * np.sin(turn), height, across * np.cos(turn)])


def light_reaching(places: Floats, normals: Floats, solids: list[Part]) -> Floats:
    """Return each place's share of the surrounding light and of the key light."""
    grains = np.vstack([_grains(part) for part in solids]).astype(np.float32)
    lifted = (places + 1.2 * _CELL * normals).astype(np.float32)
    shares = []
    for rays in (spiral(_SKY_RAYS), unit(_KEY + _KEY_SOFTNESS * spiral(_KEY_RAYS))):
        # Less light comes from the floor.
        facing = np.maximum(rays @ normals.T, 0.02) * (1.25 + rays[:, 1:2])
        clear = np.array([_clear(lifted, grains, ray) for ray in rays])
        shares.append((facing * clear).sum(axis=0) / facing.sum(axis=0))
    return np.column_stack(shares)


def _grains(part: Part) -> Floats:
    random = np.random.default_rng(0)
    areas = np.linalg.norm(face_normals(part.positions, part.triangles), axis=1) / 2
    counts = np.ceil(areas / _CELL**2 * _GRAINS_PER_CELL).astype(int)
    corners = part.positions[part.triangles.repeat(counts, axis=0)]
    return np.einsum("gc,gck->gk", random.dirichlet((1, 1, 1), len(corners)), corners)


def _clear(places: Floats, grains: Floats, ray: Floats) -> Floats:
    across = unit(np.cross(ray, (0.01, 1, 0)))
    axes = (np.array([across, np.cross(ray, across), ray]) / _CELL).astype(np.float32)
    side = 1024

    def cells(points: Floats) -> tuple[np.ndarray, Floats]:
        x, y, depth = axes @ points.T
        return (x + side / 2).astype(np.int32) * side + (y + side / 2).astype(np.int32), depth

    nearest = np.full(side * side, -np.inf, np.float32)
    np.maximum.at(nearest, *cells(grains))
    cell, depth = cells(places)
    return nearest[cell] < depth + 0.8
