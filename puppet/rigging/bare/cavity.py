"""The inside of a mouth, for a head that has none."""

import numpy as np

from puppet.mpeg4 import Floats
from puppet.rigging.jaw import Jaw
from puppet.rigging.part import Moves, Part, grid_triangles
from puppet.rigging.skin import MM, Skin
from puppet.rigging.teeth import FLESH, mouth_light

# Each ring's millimetres behind and beyond the rim, its width, and how closely it follows the lips.
_RINGS = np.array(
    [(0, 0, 1, 1), (2, 0.2, 1, 1), (4, 2, 1.02, 1), (6.5, 9, 1.08, 0.75),
     (22, 17, 1.12, 0.15), (48, 14, 0.9, 0), (58, 0, 0, 0)]
)  # fmt: skip
_COLOUR = np.array([0.75, 0.6, 0.6])


def make_cavity(skin: Skin, jaw: Jaw, moves: Moves) -> Part:
    upper, lower = skin.lips.upper, skin.lips.lower
    loop = np.r_[lower[:-1], upper[:0:-1]]
    rim, middle = skin.positions[loop], skin.positions[loop].mean(axis=0)
    across = (rim[:, 0] - middle[0]) / abs(rim[:, 0] - middle[0]).max()
    side = np.where(np.arange(len(loop)) < len(lower), -1, 1) * np.sqrt(1 - across**2)
    back, beyond, width, follow = _RINGS.T[..., None]
    grid = np.stack(
        [
            middle[0] + (rim[:, 0] - middle[0]) * width,
            rim[:, 1] + side * beyond * MM,
            rim[:, 2] - back * MM,
        ],
        axis=-1,
    )
    grid[-1] = grid[-1].mean(axis=0)
    positions, following = grid.reshape(-1, 3), follow.repeat(len(loop))[:, None]

    def on_rings(values: Floats) -> Floats:
        return np.tile(values, (len(_RINGS), 1))

    carried = {target: on_rings(offsets[loop]) * following for target, offsets in moves.items()}
    on_jaw = (1 - following) * on_rings((0.4 - 0.8 * side[:, None]).clip(0, 1))
    for target, swing in jaw.moves(positions).items():
        carried[target] = carried[target] + swing * on_jaw
    triangles = grid_triangles(len(_RINGS), len(loop), closed=True)
    light = 0.6 * mouth_light(skin, positions) * following.clip(0.3) ** 2
    return Part(positions, triangles, FLESH, colours=_COLOUR, light=light, moves=carried)
