"""Telling apart the few people in front of one camera. Nothing of it is stored."""

from collections import deque

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut
from puppet.vision.pose import unpose
from puppet.vision.shape import Image, Shape

STRANGER = 1.0  # the difference at which a face is more likely someone else's
_SIDE, _SPANS = 14, 2.3
_KEPT = 24
_WORTH_KEEPING = 0.35
# The middle counts most: the corners show the room.
_WEIGHT = np.outer(*[np.hanning(_SIDE + 2)[1:-1]] * 2)[..., None] ** 0.5
_WEIGHT /= np.linalg.norm(_WEIGHT)


def glimpse(rgb: Image, shape: Shape) -> Floats:
    """Return a face and its hair as a few blurred colours, upright and at one size."""
    pose, _ = unpose(shape)
    square = Square(pose.x, pose.y - 0.1 * pose.scale, _SPANS * pose.scale, -pose.roll)
    small = cv2.resize(cut(rgb, square, 4 * _SIDE), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    logs = np.log(cv2.GaussianBlur(small.astype(np.float32), (3, 3), 0) + 12)
    light = logs.mean(2, keepdims=True)
    level = (light * _WEIGHT**2).sum()
    # Brightness changes with exposure and distance from a lamp, so it counts for little.
    return (np.dstack([light - 0.7 * level, 2.5 * (logs - light)]) * _WEIGHT).ravel() / _UNIT


_UNIT = 0.3


class Likeness:
    """How one person has looked, in a range of poses."""

    def __init__(self) -> None:
        self._glimpses: deque[Floats] = deque(maxlen=_KEPT)

    def difference(self, seen: Floats) -> float:
        if not self._glimpses:
            return STRANGER
        return float(np.linalg.norm(np.array(self._glimpses) - seen, axis=1).min())

    def learn(self, seen: Floats) -> None:
        if self.difference(seen) > _WORTH_KEEPING:
            self._glimpses.append(seen)
