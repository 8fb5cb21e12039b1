"""The order in which pitch, yaw and roll compose, which the standard leaves open.

A head rolls first, then nods, then turns, so yaw is always about the true vertical.
"""

import math

import numpy as np

from puppet.mpeg4.faps import Floats, channels
from puppet.mpeg4.units import RADIANS_PER_AU

HEAD_TURNS = channels("head_pitch", "head_yaw", "head_roll")
EYE_TURNS = {s: channels(f"pitch_{s}_eyeball", f"yaw_{s}_eyeball") for s in "lr"}


def rotation_matrix(pitch: float, yaw: float, roll: float) -> Floats:
    """Return the matrix that turns column vectors by these radians."""
    cp, sp = math.cos(pitch), math.sin(pitch)
    cy, sy = math.cos(yaw), math.sin(yaw)
    cr, sr = math.cos(roll), math.sin(roll)
    return np.array(
        [
            [cy * cr + sy * sp * sr, sy * sp * cr - cy * sr, sy * cp],
            [cp * sr, cp * cr, -sp],
            [cy * sp * sr - sy * cr, sy * sr + cy * sp * cr, cy * cp],
        ]
    )


def rotation_angles(matrix: Floats) -> tuple[float, float, float]:
    """Return the pitch, yaw and roll, in radians, that `rotation_matrix` would need."""
    (_, _, xz), (yx, yy, yz), (_, _, zz) = matrix.tolist()
    return math.atan2(-yz, math.hypot(yx, yy)), math.atan2(xz, zz), math.atan2(yx, yy)


def quaternion(turns: Floats) -> Floats:
    """Return the x, y, z and w of a pitch, yaw and roll in FAP units, or of each row of them."""
    halves = turns.T * RADIANS_PER_AU / 2
    (cp, cy, cr), (sp, sy, sr) = np.cos(halves), np.sin(halves)
    x, y = cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr
    return np.array([x, y, cy * cp * sr - sy * sp * cr, cy * cp * cr + sy * sp * sr]).T


def quaternion_matrix(x: float, y: float, z: float, w: float) -> Floats:
    """It need not have a length of one."""
    cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    return np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)


def convert_to_quaternion(matrix: Floats) -> Floats:
    """Return the x, y, z and w of a rotation matrix. Unlike Euler angles, it has no singularity."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix.tolist()
    # Row i is the quaternion times four times its own component i. The largest is the most exact.
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    row = products[products.diagonal().argmax()]
    return row / math.copysign(np.linalg.norm(row), row[3])
