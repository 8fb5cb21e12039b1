"""Feature points from the mesh network, which looks at a face's surround only now and then."""

import math
from collections import deque
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut, into_crop, into_picture
from puppet.vision.neural.mesh import SIZE, crop_round, square_round
from puppet.vision.neural.stages import BOTTOM, CELL, LEFT, RIGHT, TOP, load_stages
from puppet.vision.shape import Image, Shape, part_rows

# Log-odds. A face in plain view has 15, and one behind a hand gives wild poses.
LEAST_PRESENCE = 4.0
REMEMBERED = 6
MAX_AGE_S = 2.0  # so a calm face, which costs little anyway, is always seen whole
# How far the skull's points may be from where they were, in the crop's pixels. Depth shows a turn.
LEEWAY = np.array([6.0, 6.0, 3.0])
MAX_TRAVEL = 0.25  # of the face's side. Any further, and it may be someone else's
_SKULL = part_rows("skull")
_MIDDLE = (slice(TOP, BOTTOM), slice(LEFT, RIGHT))
# The cells at the middle's edge are left out: they saw nothing beyond it.
_CELLS = tuple(slice(span.start // CELL + 1, span.stop // CELL - 1) for span in _MIDDLE)
_PER_LEVEL = np.float32(1 / 255)


class _Surround(NamedTuple):
    features: Floats
    face: Square
    skull: Floats  # in the crop
    seconds: float


class PointFinder:
    def __init__(self, bundle: Path) -> None:
        self._stages = load_stages(bundle)
        self._surrounds: deque[_Surround] = deque(maxlen=REMEMBERED)
        self.presence = 0.0  # the log-odds of the last face

    def forget(self) -> None:
        self._surrounds.clear()

    def look(self, rgb: Image, face: Square, seconds: float) -> Shape | None:
        """Return the points in picture pixels, or None if that square holds no face."""
        whole, crop = self._stages.whole, crop_round(face)
        np.multiply(cut(rgb, crop, SIZE), _PER_LEVEL, out=whole.input())
        features = self._stages.points.input()[:] = whole.run()[0][0]
        if (points := self._points()) is None:
            return None
        self._surrounds.append(_Surround(features, face, points[_SKULL], seconds))
        return into_picture(points, crop, SIZE)

    def glance(self, rgb: Image, near: Shape, seconds: float) -> Shape | None:
        """Do as `look` does, but borrow the surround if the head was held so a moment ago."""
        face = square_round(near)
        middle, crop = self._stages.middle, crop_round(face)
        surround = self._surround(face, into_crop(near[_SKULL], crop, SIZE), seconds)
        if surround is not None:
            np.multiply(cut(rgb, crop, SIZE, part=_MIDDLE), _PER_LEVEL, out=middle.input())
            self._stages.points.input()[:] = surround
            self._stages.points.input()[_CELLS] = middle.run()[0][0, 1:-1, 1:-1]
            if (points := self._points()) is not None:
                return into_picture(points, crop, SIZE)
        return self.look(rgb, face, seconds)

    def _surround(self, face: Square, skull: Floats, seconds: float) -> Floats | None:
        best, least = None, 1.0
        for old in self._surrounds:
            nearby = math.dist(old.face[:3], face[:3]) < MAX_TRAVEL * face.side
            if nearby and seconds - old.seconds < MAX_AGE_S:
                mismatch = cv2.norm((old.skull - skull) / LEEWAY) / math.sqrt(len(skull))
                if mismatch < least:
                    best, least = old.features, mismatch
        return best

    def _points(self) -> Floats | None:
        points, presence_logit, _ = self._stages.points.run()
        if presence_logit.item() < LEAST_PRESENCE:
            return None
        self.presence = presence_logit.item()
        return points.reshape(-1, 3)
