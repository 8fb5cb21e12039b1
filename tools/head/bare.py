"""The skin as a part: only the triangles that can be seen, and no finer than they need be."""

import numpy as np

from puppet.avatar.material import Material
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.joints import skin_joints
from puppet.rigging.lids import lining
from puppet.rigging.part import Moves, Part, paint
from puppet.rigging.skin import MM
from tools.head.sculpt import Sculpt
from tools.head.topology import bowing, coarsened

_TOLERANCE = 0.15 * MM  # how far an edge may stray from the smooth surface
_SEAM = np.array([0.4, 0.27, 0.28])  # the shadow under the upper lip
_INNER_FLESH = np.array([0.8, 0.4, 0.45])


def bare_skin(head: Sculpt, material: Material, uvs: Floats, moves: Moves) -> Part:
    skin, inside = head.skin, head.masks["mouth"]
    socket = np.any([lining(skin, rim.whole) for rim in skin.lids.values()], axis=0)
    unseen = socket | (inside > 0.5) | (skin.positions[:, 2] < -75 * MM)
    slack = np.where(unseen, 9, 1 + 2 * head.masks["ears"])
    needed = bowing(head.quads, skin.positions) > _TOLERANCE * slack
    needed[skin.lips.whole] = True
    for rim in skin.lids.values():
        needed[rim.whole] = True
    triangles = coarsened(head.quads, needed)
    deep = socket & (skin.from_lids > 7 * MM)
    seam = smoothstep(3.5 * MM, 0, skin.distance(skin.lips.upper))
    return Part(
        skin.positions,
        triangles[~deep[triangles].all(axis=1)],
        material,
        skin_joints(skin, head.pivots),
        skin.normals,
        uvs,
        paint(paint(np.ones(3), _SEAM, seam), _INNER_FLESH, inside),
        moves=moves,
        points=skin.points,
    )
