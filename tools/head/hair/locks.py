"""Locks of hair that follow guide lines over a smooth envelope of the head."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from puppet.avatar.geometry import unit
from puppet.avatar.material import Material
from puppet.mpeg4 import Floats
from puppet.rigging.part import Part
from puppet.rigging.skin import MM
from tools.head.tubes import through, tube

Guide = tuple[tuple[float, float], ...]  # degrees of bearing and elevation, from root to tip
_ROUNDING = 60  # the power of the norm that rounds the hull's edges


class Envelope:
    """The convex hull of some points, as a distance in each direction from a centre."""

    def __init__(self, points: Floats, centre: Floats) -> None:
        planes = ConvexHull(points - centre).equations
        self.centre, self._planes = centre, planes[:, :3] / -planes[:, 3:]

    def at(self, directions: Floats) -> tuple[Floats, Floats]:
        """Return the places on it in these directions, and its normals there."""
        nearness = np.maximum(directions @ self._planes.T, 0)
        nearest = nearness.max(axis=1, keepdims=True)
        normals = unit((nearness / nearest) ** _ROUNDING @ self._planes)
        return self.centre + directions / nearest, normals


@dataclass(frozen=True)
class Tress:
    """Locks spread evenly between the guides. Sizes are millimetres, from root to tip."""

    guides: tuple[Guide, ...]
    count: int
    widths: tuple[float, ...]
    lifts: tuple[float, ...]
    thickness: float = 0.3  # against the width
    ragged: float = 0.06  # the share by which their lengths vary
    segments: int = 12


def directions(angles: Floats) -> Floats:
    bearing, elevation = np.moveaxis(np.radians(angles), -1, 0)
    level = np.cos(elevation)
    return np.stack([level * np.sin(bearing), np.sin(elevation), level * np.cos(bearing)], axis=-1)


def make_locks(tress: Tress, envelope: Envelope, material: Material) -> list[Part]:
    random = np.random.default_rng(tress.count)
    grown = np.linspace(0, 1, tress.segments + 1)
    widths, lifts = (through(np.array(sizes) * MM, grown) for sizes in (tress.widths, tress.lifts))
    locks = []
    spread = through(directions(np.array(tress.guides)), np.linspace(0, 1, tress.count))
    for number, knots in enumerate(spread):
        line, normals = envelope.at(
            unit(through(knots, grown * random.uniform(1 - tress.ragged, 1)))
        )
        # Unsmoothed, each lock would cross the hull's edges at its own steps, and its neighbours.
        for _ in range(2):
            line[1:-1] += (line[:-2] - 2 * line[1:-1] + line[2:]) / 5 * (tress.segments > 8)
            normals[1:-1] = unit(normals[:-2] + 2 * normals[1:-1] + normals[2:])
        layer = (number % 2 * 1.6 + random.uniform(0, 1.6)) * MM * np.sin(np.pi * grown**0.7)
        line += normals * (lifts + layer)[:, None]
        half = widths.clip(0.2 * MM) / 2 * random.uniform(0.85, 1.15)
        locks.append(_lock(line, normals, half, half * tress.thickness, material, random))
    return locks


def _lock(
    line: Floats,
    up: Floats,
    width: Floats,
    height: Floats,
    material: Material,
    random: np.random.Generator,
) -> Part:
    part = tube(line, up, width, height, material, sides=4)
    assert part.normals is not None
    # Leaning each normal toward the whole head's keeps the hair one mass under the light.
    around = up.repeat(5, axis=0)
    outside = (part.normals * around).sum(axis=1, keepdims=True) > -0.5
    along = np.linspace(0, 1, len(line)).repeat(5)[:, None]
    return replace(
        part,
        normals=unit(part.normals + 1.7 * around * outside),
        uvs=part.uvs * np.array([0.45, 1]) + random.uniform(0, 1, 2),
        colours=random.uniform(0.93, 1.07) * (0.8 + 0.35 * along),
    )
