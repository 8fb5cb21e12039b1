"""A piece of a head."""

from dataclasses import dataclass, field

import numpy as np

from puppet.avatar.material import Material
from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats

# A FAP's name, and the lowest and highest of its values that a target answers to.
Target = tuple[str, float, float]
Moves = dict[Target, Floats]  # each vertex's offset when the feature point moves a metre
Shares = dict[str, Floats | float]  # of each joint


def whole(fap: str) -> Target:
    return fap, -np.inf, np.inf


@dataclass(frozen=True)
class Part:
    """Where one value is given for a per-vertex field, every vertex has it."""

    positions: Floats
    triangles: Indices
    material: Material
    joints: Shares = field(default_factory=lambda: {"head": 1.0})
    normals: Floats | None = None  # those of its triangles, if None
    uvs: Floats | float = 0.0
    colours: Floats | float = 1.0  # RGB
    opacity: Floats | float = 1.0
    light: Floats | float = 1.0
    moves: Moves = field(default_factory=dict)
    points: dict[str, int] = field(default_factory=dict)


def grid_triangles(rows: int, columns: int, closed: bool = False) -> Indices:
    """Join vertices that are listed row by row. If `closed`, each row is a ring."""
    grid = np.arange(rows * columns).reshape(rows, columns)
    grid = np.hstack([grid, grid[:, :1]]) if closed else grid
    corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
    return triangulated(np.stack(corners, axis=-1).reshape(-1, 4))


def triangulated(quads: Indices) -> Indices:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def paint(under: Floats, over: Floats, cover: Floats) -> Floats:
    return under + (over - under) * cover[..., None]
