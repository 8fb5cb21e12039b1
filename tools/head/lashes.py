"""What turns with a lid: its lashes, and the shadow that it casts on the eyeball."""

from dataclasses import replace

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.material import Alpha, Material, Shading, Slot
from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.eyes import eyeball_radius
from puppet.rigging.part import Moves, Part, grid_triangles
from puppet.rigging.pictures import grid, texture
from puppet.rigging.skin import MM, Skin
from tools.head.strands import hairs

LID_SHADOW = Material(Shading.UNLIT, (0.02, 0.006, 0.006, 1), alpha=Alpha.BLEND, writes_depth=False)
_SHAPE = (64, 256)
_LASH_SWING = 1.9  # lashes turn further than their lid, to lie on the cheek when it is shut


def lash_material() -> Material:
    """U runs from the inner corner to the outer, and V from root to tip."""
    random, grown = np.random.default_rng(5), np.linspace(0, 1, 6)
    curves = []
    for root in np.linspace(20, 238, 19):
        length, sweep = random.uniform(44, 60), 2 + root / 18
        curves.append((np.column_stack([root + sweep * grown**2, length * grown]), 11.0))
    u, v = grid(*_SHAPE)
    cover = np.maximum(hairs(_SHAPE, curves), smoothstep(0.36, 0.26, v))
    picture = texture(1.0, cover * smoothstep(0, 0.12, u) * smoothstep(1, 0.97, u))
    return Material(
        Shading.UNLIT,
        (0.008, 0.005, 0.005, 1),
        {Slot.COLOUR: replace(picture, repeat=(False, False))},
        alpha=Alpha.BLEND,
        writes_depth=False,
        double_sided=True,
    )


def make_lashes(
    skin: Skin, material: Material, length: float, side: str, centre: Floats, moves: Moves
) -> Part:
    rim, outer = skin.lids[side].upper[::2], 1 if side == "l" else -1
    roots = skin.positions[rim]
    along = (outer * roots[:, 0] - (outer * roots[:, 0]).min()) / np.ptp(roots[:, 0])
    reach = length * np.interp(along, [0, 0.5, 0.85, 1], [2.5, 6, 7.5, 6.5])[:, None] * MM
    outward = unit(roots - centre)
    flare = np.outer(along**2, (0.6 * outer, 0, 0))
    middle = roots + 0.5 * MM * outward + unit(outward + flare + (0, 0.35, 0.5)) * reach * 0.5
    tips = middle + unit(outward + flare + (0, 1.3, 0.2)) * reach * 0.55
    positions = np.vstack([roots, middle, tips])
    return Part(
        positions,
        grid_triangles(3, len(rim)),
        material,
        uvs=np.column_stack([np.tile(along, 3), np.repeat([0.02, 0.5, 1], len(rim))]),
        moves=_turning_with(skin, np.tile(rim, 3), positions, centre, moves, _LASH_SWING),
    )


def make_lid_shadow(skin: Skin, side: str, centre: Floats, moves: Moves, upper: bool) -> Part:
    rim = skin.lids[side].upper if upper else skin.lids[side].lower[::-1]
    radius = eyeball_radius(skin, side, centre) * 1.045
    towards = unit(skin.positions[rim] - centre)
    towards[[0, -1], 0] += 0.2 * np.sign(towards[[0, -1], 0])  # on under the corners
    # Radians into the opening, and how dark it is there. It starts under the lid.
    reaches, darkness = (
        ((0.27, 0.15, 0.06, -0.12), (0, 0.16, 0.52, 0.8))
        if upper
        else ((0.13, 0.03, -0.1), (0, 0.16, 0.4))
    )
    inward = np.array([0, -1 if upper else 1, 0])
    positions = centre + radius * np.vstack([unit(towards + inward * r) for r in reaches])
    return Part(
        positions,
        grid_triangles(len(reaches), len(rim)),
        LID_SHADOW,
        opacity=np.repeat(darkness, len(rim)),
        moves=_turning_with(skin, np.tile(rim, len(reaches)), positions, centre, moves),
    )


def _turning_with(
    skin: Skin, roots: Indices, positions: Floats, centre: Floats, moves: Moves, swing: float = 1
) -> Moves:
    """Turn each place about the eyeball's centre as far as its root on the lid turns."""
    root, own = skin.positions[roots] - centre, positions - centre
    lever = (own[:, 2] + 1j * own[:, 1]) / (root[:, 2] + 1j * root[:, 1])
    swings = {
        t: (o[roots, 2] + 1j * o[roots, 1])
        * (1 + (lever - 1) * (swing if t[2] > 0 else min(2 - swing, 1)))
        for t, o in moves.items()
    }
    return {t: np.column_stack([0 * s.real, s.imag, s.real]) for t, s in swings.items()}
