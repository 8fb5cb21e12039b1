"""The two networks together: from a picture to feature points."""

import math

from puppet.vision.crop import Square
from puppet.vision.neural.detector import Detector
from puppet.vision.neural.finder import PointFinder
from puppet.vision.neural.mesh import square_round
from puppet.vision.neural.model import fetch_model
from puppet.vision.shape import Image, Shape

MAX_PASSES = 3
SETTLED = 0.08  # a crop that is off by less than this share of its side needs no second pass
MAX_CANDIDATES = 3
_MAX_INVERTED_PRESENCE = 18.0  # the most that the mesh network gives an upside-down face


class NeuralLocator:
    def __init__(self) -> None:
        bundle = fetch_model()
        self._detector, self._finder = Detector(bundle), PointFinder(bundle)

    @property
    def confidence(self) -> float:
        return self._finder.presence - _MAX_INVERTED_PRESENCE

    def find(self, rgb: Image, view: Square, seconds: float = 0.0) -> Shape | None:
        for face in self._detector.faces(rgb, view)[:MAX_CANDIDATES]:
            # The detector's box is rough, and a second look also weeds out its false alarms.
            if (rough := self._finder.look(rgb, face, seconds)) is not None:
                self._finder.forget()
                if (shape := self.refine(rgb, rough, seconds)) is not None:
                    return shape
        return None

    def refine(self, rgb: Image, near: Shape, seconds: float) -> Shape | None:
        for _ in range(MAX_PASSES):
            if (shape := self._finder.glance(rgb, near, seconds)) is None:
                return None
            before, after, near = square_round(near), square_round(shape), shape
            if math.dist(after[:3], before[:3]) < SETTLED * after.side:
                break
        return near

    def reset(self) -> None:
        self._finder.forget()
