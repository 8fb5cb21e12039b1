"""Keeping a still face still without making a moving one late.

The output closes on the input at a rate that grows with the distance between them. A distance as
small as the tracker's noise is closed over seconds, and a real movement within the frame.
"""

import math
import operator

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.pose import HeadPose
from puppet.vision.shape import PARTS, POINTS, Shape, part_rows

# The distances that are halved in about a thirtieth of a second, in eye-corner spans.
_NOISE = {"left_eye": 0.006, "right_eye": 0.006}
FACE_NOISE = np.array([_NOISE.get(part, 0.012) for part in PARTS for _ in PARTS[part]])
TURN_NOISE = 0.018  # radians
MOVE_NOISE = 0.008
NOMINAL_STEP_S = 1 / 30


def _part_averages() -> Floats:
    matrix = np.zeros((len(POINTS), len(POINTS)))
    for members in map(part_rows, PARTS):
        matrix[np.ix_(members, members)] = 1 / len(members)
    return matrix


_IN_NOISES = _part_averages() / FACE_NOISE[:, None] ** 2
_IN_THE_PICTURE = np.array([1.0, 1.0, 0.0])


def smooth_face(shown: Shape, seen: Shape, step_s: float) -> Shape:
    """Each part of the face moves as one, so that a blink does not shake the lips."""
    change = seen - shown
    noises_squared = _IN_NOISES @ (change * change @ _IN_THE_PICTURE)
    return shown + change * _share(noises_squared, step_s)[:, None]


def smooth_pose(shown: HeadPose, seen: HeadPose, step_s: float) -> HeadPose:
    turn = [math.remainder(new - old, math.tau) for new, old in zip(seen[:3], shown, strict=False)]
    move = [new - old for new, old in zip(seen[3:], shown[3:], strict=True)]
    turning = _share((math.hypot(*turn) / TURN_NOISE) ** 2, step_s)
    moving = _share((math.hypot(*move) / (MOVE_NOISE * seen.scale)) ** 2, step_s)
    change = [turning * angle for angle in turn] + [moving * length for length in move]
    return HeadPose(*map(operator.add, shown, change, strict=True))


def _share[Number: (float, Floats)](noises_squared: Number, step_s: float) -> Number:
    rate = noises_squared * (step_s / NOMINAL_STEP_S)
    return rate / (1 + rate)
