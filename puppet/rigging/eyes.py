"""Eyeballs."""

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.material import Material, Shading, Slot
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Part, grid_triangles, paint, whole
from puppet.rigging.pictures import grid, noise, texture
from puppet.rigging.skin import Skin

_SPOKES = 24
_PUPIL = 0.42
_RINGS = np.array([0, _PUPIL, 0.72, 1.0, 1.3, 1.6])  # in iris radii
_TEXTURE_REACH = 2.2
_FILL = 0.915  # of the room inside the lids


def eye_material(iris: str) -> Material:
    u, v = grid(256, 256)
    x, y = (2 * u - 1) * _TEXTURE_REACH, (1 - 2 * v) * _TEXTURE_REACH
    ring, bearing = np.hypot(x, y), np.arctan2(y, x)
    spoke, out = ((bearing / np.pi + 1) * 255.9).astype(int), (ring.clip(0, 1) * 63).astype(int)
    fibres = 1 + 0.2 * noise((64, 512), (2, 45), 2)[out, spoke]
    collar = 0.3 * np.exp(-(((ring - 0.56 - 0.02 * np.sin(13 * bearing)) / 0.08) ** 2))
    # Light that enters the top of the cornea gathers at the bottom of the iris.
    glow = (0.45 - 0.36 * y + 0.5 * collar) * fibres * (1 - 0.9 * smoothstep(0.74, 0.98, ring))
    glow *= 0.01 + 0.99 * smoothstep(_PUPIL - 0.025, _PUPIL + 0.035, ring)
    white = paint(
        np.array(linear("#f6f3f0")), np.array(linear("#d2b4ae")), smoothstep(1.3, 2.5, ring)
    )
    outside = smoothstep(0.97, 1.04, ring)
    picture = texture(paint(glow[..., None], white, outside), 1 - smoothstep(1.0, 1.06, ring))
    red, green, blue = (2 * level for level in linear(iris))
    textures = {Slot.COLOUR: picture}
    return Material(Shading.EYE, (red, green, blue, 1), textures, role="eyes", tone=linear(iris))


def eyeball_radius(skin: Skin, side: str, centre: Floats) -> float:
    rim = skin.positions[skin.lids[side].whole]
    return float(np.linalg.norm(rim - centre, axis=1).min()) * _FILL


def make_eye(skin: Skin, material: Material, iris_size: float, side: str, centre: Floats) -> Part:
    iris = np.ptp(skin.positions[skin.lids[side].upper, 0]) * iris_size
    radius = eyeball_radius(skin, side, centre)
    polar = np.arcsin(np.minimum(_RINGS * iris / radius, 0.95))
    polar = np.r_[polar, np.linspace(polar[-1], 2.2, 5)[1:]]
    rings = len(polar)
    turn, polar = (a.ravel() for a in np.meshgrid(-2 * np.pi * np.arange(_SPOKES) / _SPOKES, polar))
    flat = np.column_stack([np.cos(turn), np.sin(turn)])
    outward = np.c_[flat * np.sin(polar)[:, None], np.cos(polar)]
    ring = np.sin(np.minimum(polar, np.pi / 2)) * radius / iris

    # The pupil's diameter grows by the FAP's distance, so its edge moves half as far.
    widening = np.interp(ring, [0, _PUPIL, 1], [0, 0.5, 0])
    across = np.c_[flat, -np.tan(np.minimum(polar, 1))]
    return Part(
        centre + radius * outward,
        grid_triangles(rings, _SPOKES, closed=True),
        material,
        {f"eye_{side}": 1.0},
        normals=outward,
        uvs=0.5 + 0.5 * flat * (1, -1) * np.minimum(ring / _TEXTURE_REACH, 0.97)[:, None],
        moves={
            whole(f"thrust_{side}_eyeball"): np.tile((0.0, 0.0, 1.0), (len(ring), 1)),
            whole(f"dilate_{side}_pupil"): across * widening[:, None],
        },
        points={{"l": "3.5", "r": "3.6"}[side]: 0},
    )
