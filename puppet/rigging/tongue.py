"""The tongue, which lies behind the lower teeth and rides on the jaw."""

import numpy as np

from puppet.mpeg4 import CHANNELS, DIRECTIONS
from puppet.rigging.jaw import Jaw
from puppet.rigging.part import Part, grid_triangles, whole
from puppet.rigging.skin import MM, Skin
from puppet.rigging.surface import raised_cosine
from puppet.rigging.teeth import FLESH, bite, mouth_light, mouth_scale
from puppet.rigging.zones import independent

# Rings from the tip back, in millimetres: distance, half width, half thickness, rise.
_RINGS = np.array(
    [(0, 0, 0, 0), (1, 5.5, 1.8, 0), (4, 10.5, 3, 0), (9, 14, 4, 0), (16, 16.5, 5, 0.3),
     (24, 17.5, 6, 0.3), (34, 18, 6.5, -0.5), (44, 18, 6.5, -4), (54, 16, 5, -12)]
)  # fmt: skip
_AROUND, _MIDDLE_RING = 12, 5
_TIP_FROM_BITE = (0, -3, -6.5)


def make_tongue(skin: Skin, jaw: Jaw) -> Part:
    back, width, thickness, rise = _RINGS.T[..., None]
    turn = np.arange(_AROUND) * 2 * np.pi / _AROUND
    groove = np.where(turn == 0, 0.8, 1)
    shape = np.broadcast_arrays(
        width * np.sin(turn), rise + thickness * np.cos(turn) * groove, -back
    )
    local = np.stack(shape, axis=-1).reshape(-1, 3) * mouth_scale(skin)
    positions = bite(skin) + np.multiply(_TIP_FROM_BITE, MM) + local
    middle = _MIDDLE_RING * _AROUND
    points = {"6.1": 0, "6.2": middle, "6.3": middle + 3, "6.4": middle + 9}

    x, _, z = local.T
    faps = [fap for fap in CHANNELS if fap.point in ("6.1", "6.2")]
    vertices = np.array([points[fap.point] for fap in faps])
    directions = np.array([DIRECTIONS[fap.motion] for fap in faps])
    radii = [90 * MM if "thrust" in fap.name else 30 * MM for fap in faps]
    fields = [
        np.outer(raised_cosine(abs(z - z[vertex]), radius), direction)
        for vertex, radius, direction in zip(vertices, radii, directions, strict=True)
    ]
    zones = independent(np.array(fields), vertices, directions)
    moves = {whole(fap.name): zone for fap, zone in zip(faps, zones, strict=True)}
    moves[whole("tongue_roll")] = np.outer(x**2 / x[points["6.3"]], (0, 1, 0))
    return Part(
        positions,
        grid_triangles(len(_RINGS), _AROUND, closed=True),
        FLESH,
        light=mouth_light(skin, positions) ** 0.7,
        moves=moves | jaw.moves(positions),
        points=points,
    )
