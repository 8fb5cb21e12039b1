"""Glasses and earrings."""

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.material import Material
from puppet.rigging.part import Part
from puppet.rigging.skin import MM, Skin
from tools.head.tubes import ball, through, tube

_FRAME = Material(colour=(*linear("#6d2f3a"), 1), roughness=0.35)
_PEARL = Material(colour=(*linear("#f7f0e6"), 1), roughness=0.3)


def make_glasses(skin: Skin) -> list[Part]:
    eye = (skin.at("3.7") + skin.at("3.11")) / 2
    width, height, front = eye[0] - 7 * MM, 19.5 * MM, skin.at("9.12")[2] + 5 * MM
    turn, steps = np.linspace(0, 2 * np.pi, 33), np.linspace(0, 1, 7)
    x = eye[0] + width * np.cos(turn)
    rim = np.column_stack([x, eye[1] - MM + height * np.sin(turn), front - 2.2 * x**2])
    ear = skin.at("10.9") + (1 * MM, 5 * MM, -6 * MM)
    x, y, z = skin.positions.T
    temple = x[(abs(y - rim[1, 1]) < 6 * MM) & (abs(z + 15 * MM) < 6 * MM)].max() + 3 * MM
    arm = np.array(
        [
            rim[1],
            (rim[1, 0] + 4 * MM, rim[1, 1], rim[1, 2] - 3 * MM),
            (temple, rim[1, 1], -15 * MM),
            ear,
        ]
    )
    bridge = through(
        np.array([rim[14], (0, rim[14, 1] + 2 * MM, front + MM), rim[14] * (-1, 1, 1)]), steps
    )
    lines = [(bridge, (0, 0, 1))]
    for side in (1, -1):
        lines += [(rim * (side, 1, 1), (0, 0, 1)), (arm * (side, 1, 1), (0, 1, 0))]
    return [tube(line, np.array(up), 1.25 * MM, 1.4 * MM, _FRAME, sides=5) for line, up in lines]


def make_pearls(skin: Skin) -> list[Part]:
    lobe = skin.at("10.5") + (3 * MM, 3 * MM, 4 * MM)
    return [ball(lobe * (side, 1, 1), 4.6 * MM, _PEARL) for side in (1, -1)]
