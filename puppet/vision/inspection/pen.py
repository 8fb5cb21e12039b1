"""Drawing smooth lines over a picture that has been fitted into a square tile."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.shape import Image

Colour = tuple[int, int, int]
GROUND: Colour = (17, 19, 24)
TEAL: Colour = (70, 225, 200)
AMBER: Colour = (255, 190, 70)
VIOLET: Colour = (160, 150, 255)
WHITE: Colour = (245, 245, 245)
_FINER = 2  # it draws larger and shrinks, since OpenCV's lines have whole widths


class Pen:
    def __init__(self, picture: np.ndarray, side: int) -> None:
        picture = picture.clip(0, 255).astype(np.uint8)
        rgb = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture
        size, self._side = np.array(rgb.shape[1::-1]), side
        self._zoom = _FINER * side / size.max()
        width, height = np.maximum((size * self._zoom).round().astype(int), 1)
        left, top = self._corner = (_FINER * side - np.array([width, height])) // 2
        self._tile = np.full((_FINER * side, _FINER * side, 3), GROUND, np.uint8)
        how = cv2.INTER_CUBIC if self._zoom > 1 else cv2.INTER_AREA
        self._tile[top : top + height, left : left + width] = cv2.resize(
            rgb, (width, height), interpolation=how
        )

    def lines(self, lines: list[Floats], colour: Colour, width: int = 3) -> Pen:
        cv2.polylines(
            self._tile, [self._at(line) for line in lines], False, colour, width, cv2.LINE_AA
        )
        return self

    def dots(self, points: Floats, colour: Colour, radius: int = 4) -> Pen:
        for place in self._at(points).tolist():
            cv2.circle(self._tile, place, radius, colour, -1, cv2.LINE_AA)
        return self

    def box(self, left: float, top: float, width: float, height: float, colour: Colour) -> Pen:
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
        return self.lines([corners * (width, height) + (left - 0.5, top - 0.5)], colour, 4)

    def finished(self) -> Image:
        return np.asarray(cv2.resize(self._tile, (self._side,) * 2, interpolation=cv2.INTER_AREA))

    def _at(self, points: Floats) -> np.ndarray:
        return ((points[:, :2] + 0.5) * self._zoom + self._corner).round().astype(np.int32)
