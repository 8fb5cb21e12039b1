"""Brows and beards: pictures of hair on a copy of the skin, so that they move as it does."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from puppet.avatar.colours import linear
from puppet.avatar.material import Alpha, Material, Slot, Texture
from puppet.mpeg4 import RIGHT_TWIN, Floats, smoothstep
from puppet.rigging.part import Part
from puppet.rigging.pictures import grid, noise, texture
from puppet.rigging.skin import MM, Skin
from tools.head.atlas import SIZE, Atlas
from tools.head.character import Character
from tools.head.sculpt import Sculpt
from tools.head.strands import hairs

_BROW_SHAPE = (192, 384)
_BROW_WIDTH = 76 * MM  # of the picture, from the midline out


def with_brow_points(skin: Skin, character: Character) -> Skin:
    """Move the brows' feature points onto the brows as they are drawn."""
    (start, end, arch), points = _brow_line(skin, character), dict(skin.points)
    for name, along in (("4.1", 0.04), ("4.3", 0.52), ("4.5", 0.96)):
        place = np.array([start + along * (end - start), np.polyval(arch, along)])
        for point, side in ((name, 1), (RIGHT_TWIN[name], -1)):
            apart = np.linalg.norm(skin.positions[:, :2] - place * (side, 1), axis=1)
            points[point] = int((apart + (skin.positions[:, 2] < -15 * MM)).argmin())
    return replace(skin, points=points)


def make_brows(skin: Skin, bare: Part, character: Character) -> Part:
    texel = _BROW_WIDTH / _BROW_SHAPE[1]
    top = skin.at("4.3")[1] + texel * _BROW_SHAPE[0] / 2
    start, end, arch = _brow_line(skin, character)

    def half_height(along: Floats | float) -> Floats | float:
        return (
            np.interp(along, [0, 0.1, 0.62, 0.85, 1], [2.0, 2.7, 2.3, 1.5, 0.3])
            * MM
            * character.brows
        )

    random, grown = np.random.default_rng(1), np.linspace(0, 1, 4)[:, None]
    curves = []
    for way, across in random.uniform((0, -1), (0.93, 0.55), (420, 2)):
        y = np.polyval(arch, way) + across * half_height(way)
        root = np.array([start + way * (end - start), top - y])
        # Hairs stand up at the inner end, and lie along the brow further out.
        lean = (
            np.interp(way, [0, 0.15, 0.55, 0.8, 1], [1.1, 0.5, 0.15, -0.25, -0.55]) - 0.2 * across
        )
        line = root + grown * 4.5 * MM * np.array([np.cos(lean), -np.sin(lean)])
        curves.append((line / texel, 0.45 * MM / texel))
    u, v = grid(*_BROW_SHAPE)
    along = (u * _BROW_WIDTH - start) / (end - start)
    off = abs(top - v * _BROW_WIDTH / 2 - np.polyval(arch, along)) - half_height(along)
    body = smoothstep(0.5 * MM, -0.7 * MM, off) * smoothstep(-0.03, 0.16, along) * (along < 1)
    strands = hairs(_BROW_SHAPE, curves)
    picture = texture(1 - 0.45 * strands[..., None], 1 - (1 - 0.88 * body) * (1 - 0.7 * strands))

    x, y, z = skin.positions.T
    uvs = np.column_stack([abs(x), 2 * (top - y)]) / _BROW_WIDTH
    near = abs(y - np.polyval(arch, ((abs(x) - start) / (end - start)).clip(0, 1))) < 7 * MM
    near &= (abs(x) < end + 2 * MM) & (z > -15 * MM) & (skin.from_lids > 5 * MM)
    material = _material(character, {Slot.COLOUR: picture}, character.brow_shade)
    return replace(_copy(skin, bare, near, material), uvs=uvs)


def make_beard(head: Sculpt, atlas: Atlas, bare: Part, character: Character) -> Part:
    skin = head.skin
    x, y, z = (skin.positions / MM).T
    corner, nose, chin, ear = (skin.at(point) / MM for point in ("8.3", "9.15", "2.1", "10.7"))
    edge = [(0, nose[1] - 5), (12, nose[1] - 4), (corner[0] + 3, corner[1] + 9),
            (corner[0] + 11, corner[1] - 7), (ear[0] - 13, corner[1] + 6), (ear[0] - 7, ear[1] + 8),
            (ear[0] - 1, ear[1] + 45)]  # fmt: skip
    depth = np.interp(abs(x), *np.transpose(edge)) - y
    depth = np.minimum(
        depth,
        y
        - np.interp(
            z, [ear[2], ear[2] + 22, chin[2] - 30], [ear[1] - 12, chin[1] + 14, chin[1] - 9]
        ),
    )
    sideburn = np.minimum(ear[2] + 21 - z, 8 - y)
    depth = np.where(y > ear[1], depth.clip(sideburn), depth).clip(max=z - ear[2] - 6)
    from_lips = skin.distance(np.flatnonzero(head.masks["lips"] > 0.55)) / MM
    bare_patch = 9 * smoothstep(corner[1] + 1, corner[1] - 8, y) * smoothstep(2, 11, abs(x))
    depth = skin.smoothed(np.minimum(depth, 1.4 * (from_lips - 0.8 - bare_patch)), 5)
    depth[head.masks["mouth"] > 0.1] = -9

    grain = noise((SIZE, SIZE), (190, 260), 6)
    cover = smoothstep(-3, 4.5, atlas.spread(depth) + 0.9 * grain) * (0.86 + 0.07 * grain)
    picture = texture(0.8 + 0.15 * grain[::2, ::2, None], cover[::2, ::2])
    return _copy(skin, bare, depth > -3, _material(character, {Slot.COLOUR: picture}, 1.2))


def _brow_line(skin: Skin, character: Character) -> tuple[float, float, Floats]:
    """Return the left brow's first and last X, and its height as a polynomial of the way along."""
    inner, outer = np.multiply(character.brow_ends, MM)
    heights = skin.at("4.3")[1] + np.multiply(character.brow_line, MM)
    arch = np.polyfit([0, 0.3, 0.65, 1], heights, 3)
    return skin.at("3.11")[0] + inner, skin.at("3.7")[0] + outer, arch


def _material(character: Character, textures: dict[Slot, Texture], shade: float) -> Material:
    red, green, blue = (level * shade for level in linear(character.hair))
    return Material(
        colour=(red, green, blue, 1),
        textures=textures,
        alpha=Alpha.BLEND,
        writes_depth=False,
        role="hair",
        tone=linear(character.hair),
    )


def _copy(skin: Skin, bare: Part, where: NDArray[np.bool_], material: Material) -> Part:
    return replace(
        bare,
        positions=skin.positions + 0.35 * MM * skin.normals,
        triangles=bare.triangles[where[bare.triangles].any(axis=1)],
        material=material,
        colours=1.0,
        points={},
    )
