"""Where the eyes look. Both look the same way, read from whichever is more open."""

import math

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.vision.shape import Shape, rows

# How far a tracked pupil goes for one radian of pitch and of yaw, in eye-corner spans.
PUPIL_TRAVEL = _PITCH_TRAVEL, _YAW_TRAVEL = 0.09, 0.135
MAX_PITCH, MAX_YAW = 0.5, 0.7
BROW_PULL = 0.15  # raised brows lift the eye corners, so the pupils seem to sink
LID_SETTLING_S = 0.1
_PUPILS_AND_BROWS = np.r_[rows("3.5"), rows("4.3")]


class Gaze:
    """Holds still through a blink, in which a tracker's pupils follow the lids down."""

    def __init__(self) -> None:
        self._pitch = self._yaw = 0.0
        self._recent_closure: float | None = None

    def update(self, moves: Shape, closures: Floats, step_s: float) -> tuple[float, float]:
        """Return pitch and yaw in radians, given each point's move from rest."""
        left, right, left_brow, right_brow = moves[_PUPILS_AND_BROWS].tolist()
        each = closures.tolist()
        left_open, right_open = (max(1 - closure, 0.01) ** 2 for closure in each)
        share = left_open / (left_open + right_open)
        x, y = (share * left[axis] + (1 - share) * right[axis] for axis in (0, 1))
        y += BROW_PULL * max((left_brow[1] + right_brow[1]) / 2, 0)
        pitch = min(max(-y / _PITCH_TRAVEL, -MAX_PITCH), MAX_PITCH)
        yaw = min(max(x / _YAW_TRAVEL, -MAX_YAW), MAX_YAW)

        # A glance down lowers the lids too, but only part of the way, and then they stay there.
        closure = min(each)
        recent = closure if self._recent_closure is None else self._recent_closure
        self._recent_closure = closure + (recent - closure) * math.exp(-step_s / LID_SETTLING_S)
        visible = 1 - smoothstep(0.5, 0.75, closure)
        settled = 1 - smoothstep(0.03, 0.1, abs(closure - recent))
        self._pitch += (pitch - self._pitch) * visible * settled
        self._yaw += (yaw - self._yaw) * visible * (1 + settled) / 2
        return self._pitch, self._yaw
