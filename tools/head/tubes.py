"""Smooth lines, and tubes along them."""

import numpy as np
from scipy.interpolate import make_interp_spline

from puppet.avatar.geometry import unit
from puppet.avatar.material import Material
from puppet.mpeg4 import Floats
from puppet.rigging.part import Part, grid_triangles


def through(knots: Floats, where: Floats) -> Floats:
    """Return places on a smooth line through evenly spaced knots, from 0 at the first to 1."""
    spline = make_interp_spline(np.linspace(0, 1, len(knots)), knots, k=min(len(knots) - 1, 2))
    return spline(where)


def tube(
    line: Floats,
    up: Floats,
    width: Floats | float,
    height: Floats | float,
    material: Material,
    sides: int = 6,
) -> Part:
    """Sweep an ellipse of this half width and half height. U goes round it, and V along."""
    heading = unit(np.gradient(line, axis=0))
    across = unit(np.cross(heading, up))
    above = np.cross(across, heading)
    turn = np.linspace(-np.pi, np.pi, sides + 1)[:, None]
    width, height = (np.broadcast_to(size, len(line))[:, None, None] for size in (width, height))
    across, above = across[:, None] * np.sin(turn), above[:, None] * np.cos(turn)
    u, v = np.meshgrid(np.linspace(0, 1, sides + 1), np.linspace(0, 1, len(line)))
    return Part(
        (line[:, None] + width * across + height * above).reshape(-1, 3),
        grid_triangles(len(line), sides + 1),
        material,
        normals=unit((height + 1e-6) * across + (width + 1e-6) * above).reshape(-1, 3),
        uvs=np.column_stack([u.ravel(), v.ravel()]),
    )


def ball(centre: Floats, radius: float, material: Material, sides: int = 10) -> Part:
    polar = np.linspace(0, np.pi, sides * 2 // 3 + 1)
    line = centre + np.outer(np.cos(polar) * radius, (0, 1, 0))
    size = radius * np.sin(polar)
    part = tube(line, np.array([0, 0, 1.0]), size, size, material, sides)
    return Part(
        part.positions,
        part.triangles,
        material,
        normals=unit(part.positions - centre),
        uvs=part.uvs,
    )
