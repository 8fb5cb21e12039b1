"""Where the head is, relative to where this person usually sits."""

import math
from collections import deque

import numpy as np

from puppet.mpeg4 import FAPU_STEPS, RADIANS_PER_AU, rotation_matrix
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.pose import HeadPose
from puppet.vision.shape import rows

SAMPLE_EVERY_S = 0.5
SAMPLES = 60
SETTLING_S = 1.5
CAMERA_DISTANCE_ES = 10.0  # about 63 cm: one camera cannot measure it
PERSPECTIVE_UNDONE = 0.6  # only part, since the camera may be much further away than that
NECK_DEPTH, NECK_DROP = 1.2, 0.45  # from the face to where the head turns, in eye-corner spans
NOD_BIAS = 0.33  # per radian. On rendered heads, trackers underrate a nod down and overrate one up
_NECK = np.array([0, -NECK_DROP, -NECK_DEPTH])
_ES = float(np.subtract(*MEAN_SHAPE[rows("3.5"), 0]))
_DISTANCE = CAMERA_DISTANCE_ES * _ES


class Seat:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, float, float]] = deque(maxlen=SAMPLES)
        self._sampled_at = -math.inf
        self._usual = self._home = np.zeros(3)

    def head_faps(self, pose: HeadPose, seconds: float, step_s: float) -> list[float]:
        """Return head_pitch, head_yaw and head_roll, then head_x, head_y and head_z."""
        # The face swings as the head turns, and the avatar's own neck will do that.
        x, y, z = (rotation_matrix(*pose[:3]) @ _NECK * pose.scale).tolist()
        place = (pose.x + x, pose.y - y, pose.scale + (z + NECK_DEPTH * pose.scale) / _DISTANCE)
        if seconds - self._sampled_at >= SAMPLE_EVERY_S:
            self._samples.append(place)
            self._sampled_at = seconds
            self._usual = np.sort(self._samples, axis=0)[len(self._samples) // 2]
        pull = 1 if len(self._samples) == 1 else -math.expm1(-step_s / SETTLING_S)
        self._home = self._home + (self._usual - self._home) * pull
        right, down, nearer = (place - self._home).tolist()
        # A head that slides aside is seen from a new angle, though it has not turned.
        focal = _DISTANCE * float(self._home[2]) / PERSPECTIVE_UNDONE
        nod = pose.pitch * (1 + NOD_BIAS * min(max(pose.pitch, -0.6), 0.6))
        pitch, yaw = nod - math.atan(down / focal), pose.yaw - math.atan(right / focal)
        offsets = (right / _ES, -down / _ES, nearer * CAMERA_DISTANCE_ES)
        angles = [angle / RADIANS_PER_AU for angle in (pitch, yaw, pose.roll)]
        return angles + [offset / pose.scale * FAPU_STEPS for offset in offsets]
