"""The hairline, and the cap of hair inside it."""

from dataclasses import replace

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.material import Alpha, Material, Shading, Slot
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Part
from puppet.rigging.pictures import noise, texture
from puppet.rigging.skin import MM, Skin
from tools.head.sculpt import Sculpt

# The hairline's height above the eyes, in millimetres, at each bearing from straight ahead.
_HAIRLINE = ((0, 66), (20, 65), (38, 58), (50, 36), (62, 12), (72, -8), (80, -6), (86, 12),
             (100, 15), (114, 2), (126, -34), (150, -54), (180, -58))  # fmt: skip


def hair_material(colour: str, gloss: float, curly: bool) -> Material:
    shape = (128, 256)
    strands = (
        noise(shape, (26, 50), 3)
        if curly
        else noise(shape, (1, 22), 3) + 0.5 * noise(shape, (2, 70), 4)
    )
    red, green, blue = (level / 0.62 for level in linear(colour))
    textures = {Slot.COLOUR: texture(0.62 + 0.085 * strands[..., None])}
    return Material(
        Shading.HAIR, (red, green, blue, 1), textures, 1 - gloss, role="hair", tone=linear(colour)
    )


def hair_depth(head: Sculpt) -> Floats:
    """Return how far inside the hairline each skin vertex lies."""
    skin = head.skin
    x, y, z = (skin.positions - skin.at("11.4") * (0, 0, 1)).T
    bearing = np.degrees(np.arctan2(abs(x), z))
    depth = y - np.interp(bearing, *np.transpose(_HAIRLINE)) * MM
    from_ears = skin.distance(np.flatnonzero(head.masks["ears"] > 0.5))
    return skin.smoothed(np.minimum(depth, 2 * (from_ears - 4 * MM)), passes=4)


def make_cap(
    skin: Skin, bare: Part, depth: Floats, material: Material, fade: Floats | float
) -> Part:
    """The cap thins out over `fade` at its edge."""
    x, y, z = (skin.positions - skin.at("11.4") * (0, 0, 1)).T
    return replace(
        bare,
        positions=skin.positions
        + skin.normals * (0.4 * MM + 0.06 * depth.clip(0, 40 * MM))[:, None],
        triangles=bare.triangles[depth[bare.triangles].max(axis=1) > -3 * MM],
        material=replace(material, alpha=Alpha.BLEND, roughness=1.0),
        uvs=np.column_stack([np.arctan2(abs(x), z) * 1.6, y / (40 * MM)]),
        colours=0.7,
        opacity=smoothstep(0, 1, (depth + 3 * MM) / fade),
        points={},
    )
