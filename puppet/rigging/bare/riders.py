"""A head's loose pieces: teeth ride on the jaw, and lashes, brows and beards on the skin."""

import numpy as np
from scipy.spatial import KDTree

from puppet.avatar.geometry import touching
from puppet.mpeg4 import smoothstep
from puppet.rigging.bare.scan import Mask, Scan
from puppet.rigging.jaw import Jaw
from puppet.rigging.part import Moves
from puppet.rigging.skin import MM, Skin
from puppet.rigging.surface import normalised

_MOUTH_HALF_SIZE = np.array([45, 38, 55]) * MM
_BITE_SLOPE = 0.1


def in_mouth(scan: Scan, skin: Skin) -> Mask:
    middle = skin.at("2.2") - (0, 0, _MOUTH_HALF_SIZE[2])
    outside = (abs(scan.positions - middle) > _MOUTH_HALF_SIZE).any(axis=1)
    return ~np.isin(scan.pieces, scan.pieces[outside])


def with_riders(scan: Scan, skin: Skin, jaw: Jaw, moves: Moves, eyeballs: Mask) -> Moves:
    positions, teeth = scan.positions, in_mouth(scan, skin)
    riders, carriers = np.flatnonzero(~scan.skin & ~teeth & ~eyeballs), np.flatnonzero(scan.skin)
    distances, nearest = KDTree(positions[carriers]).query(positions[riders])
    grip = smoothstep(25 * MM, 8 * MM, distances)[:, None]
    for offsets in moves.values():
        offsets[riders] = offsets[carriers[nearest]] * grip

    _, y, z = (positions - skin.at("2.2")).T
    height = y + 2 * MM + _BITE_SLOPE * z
    # A tooth goes whole to one jaw. A piece that holds both gums is split along its own surface.
    middles = (normalised(touching(scan.pieces[:, None], scan.pieces.max() + 1)) @ height)[
        scan.pieces
    ]
    up, down = (skin.distance(np.flatnonzero(teeth & (way * height > 9 * MM))) for way in (1, -1))
    on_jaw = teeth & np.where(np.maximum(up, down) < 1, down < up, middles < 0)
    for target, swing in jaw.moves(positions[on_jaw]).items():
        moves[target][on_jaw] = swing
    return moves
