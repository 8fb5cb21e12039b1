"""The clothed bust: shoulders that round off to a closed base, and a collar."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import BSpline
from scipy.spatial import KDTree

from puppet.avatar.colours import linear
from puppet.avatar.geometry import unit, vertex_normals
from puppet.avatar.material import Material, Slot
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Part, grid_triangles, paint
from puppet.rigging.pictures import grid, texture
from puppet.rigging.skin import MM, Skin
from tools.head.character import Character
from tools.head.sculpt import Sculpt
from tools.head.tubes import through, tube

_BEARINGS = np.linspace(-np.pi, np.pi, 49)
# Rings below the neckline, in millimetres: half width, half depth, and drop at the side and front.
_RINGS = np.array(
    [(90, 66, 15, 30), (150, 82, 32, 62), (180, 90, 52, 92), (190, 94, 110, 125),
     (190, 94, 175, 180), (186, 90, 205, 205), (150, 70, 208, 208), (0, 0, 208, 208)]
)  # fmt: skip
_PICTURE = 420 * MM  # the cloth's picture spans this much, across and down
# How far each collar stands out, its half height and half thickness, and how far it rises.
_COLLARS = {
    "cardigan": (1, 4.5, 2.6, 0),
    "stripes": (1, 6, 3.5, 0),
    "roll-neck": (2, 17, 6.5, 9),
    "hoodie": (11, 17, 14, 1),
}


def neckline_depth(head: Sculpt) -> Floats:
    """Return how far below the clothes' edge each skin vertex lies."""
    _, y, z = head.skin.positions.T
    return head.skin.at("2.1")[1] - 22 * MM - y - 0.42 * (z - head.pivots["neck"][2])


def make_clothes(head: Sculpt, bare: Part, character: Character) -> list[Part]:
    line, outward, near = _neckline(head.skin, neckline_depth(head))
    middle = (line.max(axis=0) + line.min(axis=0)) / 2
    sine, cosine = np.sin(_BEARINGS), np.cos(_BEARINGS)
    rings = [line]
    for width, depth, side, front in _RINGS * MM:
        drop = side + (front * np.where(cosine > 0, 1, 0.5 + 0.5 * side / front) - side) * cosine**2
        ring = [
            width * character.shoulders * sine,
            -drop,
            depth * cosine * character.shoulders**0.5,
        ]
        rings.append(middle + np.column_stack(ring))
    knots = np.r_[[0] * 3, np.linspace(0, 1, len(rings) - 2), [1] * 3]
    positions = BSpline(knots, np.array(rings), 3)(np.linspace(0, 1, 17))[:, :-1].reshape(-1, 3)
    triangles = grid_triangles(17, len(_BEARINGS) - 1, closed=True)[:, ::-1]
    held = {name: near @ np.asarray(share) for name, share in bare.joints.items()}
    by_neck = np.repeat(smoothstep(4, 0, np.arange(17.0)), len(_BEARINGS) - 1)
    joints = {name: np.tile(share[:-1], 17) * by_neck for name, share in held.items()}
    joints["body"] += 1 - by_neck
    x, y, _ = (positions - middle).T
    torso = Part(
        positions,
        triangles,
        Material(textures={Slot.COLOUR: texture(_pattern(character))}),
        dict(joints),
        vertex_normals(positions, triangles),
        uvs=np.column_stack([0.5 + x / _PICTURE, 0.1 - y / _PICTURE]),
    )

    main, trim = (np.array(linear(colour)) for colour in character.cloth)
    stand, height, thickness, rise = np.multiply(_COLLARS[character.top], MM)
    size = 1 - 0.3 * cosine if character.top == "hoodie" else np.ones(len(line))
    ribs = 0.9 + 0.1 * np.cos(2 * np.pi * grid(64, 4)[1])[..., None]
    knit = Material(textures={Slot.COLOUR: texture(ribs)})
    centre = line + outward * (stand * size)[:, None] + (0, rise, 0)
    collar = tube(centre, outward, height * size, thickness * size, knit, sides=8)
    # Each part of the collar goes with the neck at its own height.
    lifted = line.repeat(9, axis=0) + (collar.positions - line.repeat(9, axis=0)) * (0, 1, 0)
    _, beside = KDTree(head.skin.positions).query(lifted)
    collar = replace(
        collar,
        joints={name: np.asarray(share)[beside] for name, share in bare.joints.items()},
        uvs=collar.uvs * np.array([1, 0 if character.top == "hoodie" else 64]),
        colours=trim if character.top == "cardigan" else main * 0.92,
    )
    cords = _cords(line[len(line) // 2], knit, trim) if character.top == "hoodie" else []
    return [collar, *cords, torso]


def _neckline(skin: Skin, depth: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a ring round the neck, its normals, and the matrix that reads it off the skin."""
    near = np.flatnonzero(abs(depth) < 6 * MM)
    x, _, z = (skin.positions[near] - skin.positions[near].mean(axis=0)).T

    def waves(bearing: Floats) -> Floats:
        turns = np.outer(bearing, np.arange(4))
        return np.hstack([np.cos(turns), np.sin(turns[:, 1:])])

    # A few waves round the neck, with depth as one more term, give a smooth line at zero depth.
    terms = np.column_stack([waves(np.arctan2(x, z)), depth[near]])
    reading = np.zeros((len(_BEARINGS), len(depth)))
    reading[:, near] = waves(_BEARINGS) @ np.linalg.pinv(terms)[:-1]
    return reading @ skin.positions, unit(reading @ skin.normals), reading


def _pattern(character: Character) -> Floats:
    main, trim = (np.array(linear(colour)) for colour in character.cloth)
    u, v = grid(512, 512)
    x, down = abs(u - 0.5) * _PICTURE / MM, (v - 0.1) * _PICTURE / MM
    if character.top == "stripes":
        return paint(
            main,
            trim,
            smoothstep(-0.1, 0.1, np.sin((down + x**2 / 900) / 5.2) - 0.35) * (down > 22),
        )
    ribs = 1 + 0.05 * np.cos(x / (0.9 + down / 900))[..., None] * (character.top != "hoodie")
    if character.top != "cardigan":
        return main * ribs
    outside = x - 58 + 0.2 * down + 0.0012 * down.clip(0) ** 2
    band = 1 - 0.4 * np.exp(-(((outside - 14) / 1.1) ** 2)) - 0.14 * (outside < 14)
    under = trim * (1 - 0.45 * smoothstep(-8, 1, outside))[..., None]
    return paint(under, main * ribs * band[..., None], smoothstep(-0.6, 0.6, outside))


def _cords(throat: Floats, material: Material, colour: Floats) -> list[Part]:
    knots = np.array([(17, -6, 18), (21, -28, 33), (22, -58, 50), (20, -96, 60)]) * MM
    lines = (throat + through(knots * (side, 1, 1), np.linspace(0, 1, 7)) for side in (1, -1))
    cords = (tube(line, np.array([0, 0, 1.0]), 2.6 * MM, 2 * MM, material) for line in lines)
    return [replace(cord, joints={"body": 1.0}, colours=colour, uvs=0.0) for cord in cords]
