"""The joints that every rig has: a body, a neck that takes part of each turn, a head and eyes."""

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import CHANNELS, RADIANS_PER_AU, Floats
from puppet.mpeg4.rotation import EYE_TURNS, HEAD_TURNS

JOINTS = ("body", "neck", "head", "eye_l", "eye_r")
_PARENTS = (-1, 0, 1, 2, 2)
SHARE_OF_HEAD_TURN = {"body": 0.08, "neck": 0.45, "head": 1.0}


def joint_turns(more: int = 0) -> tuple[NDArray[np.intp], Floats, NDArray[np.bool_]]:
    """Return a skeleton's `parents`, `turns` and `local`, with room for more joints."""
    count = len(JOINTS) + more
    turns = np.zeros((count, 3, len(CHANNELS)))
    for name, share in SHARE_OF_HEAD_TURN.items():
        turns[JOINTS.index(name), range(3), HEAD_TURNS] = share
    for side, gaze in EYE_TURNS.items():
        turns[JOINTS.index(f"eye_{side}"), range(2), gaze] = 1
    local = np.arange(count) >= len(SHARE_OF_HEAD_TURN)
    return np.array(_PARENTS + (0,) * more), turns * RADIANS_PER_AU, local
