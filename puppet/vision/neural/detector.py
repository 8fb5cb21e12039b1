"""BlazeFace: where in a picture the faces are."""

import math
from pathlib import Path

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut, into_picture
from puppet.vision.neural.network import Network, read_network
from puppet.vision.shape import Image

SIZE = 128
SAME_FACE = 0.4  # boxes whose centres are closer than this share of a side show one face


def _anchor_centres() -> Floats:
    grids = []
    for stride, boxes_per_cell in ((8, 2), (16, 6)):
        y, x = np.mgrid[stride / 2 : SIZE : stride, stride / 2 : SIZE : stride]
        grids.append(np.column_stack([x.ravel(), y.ravel()]).repeat(boxes_per_cell, axis=0))
    return np.vstack(grids)


_ANCHORS = _anchor_centres()


class Detector:
    def __init__(self, bundle: Path) -> None:
        self._network = Network(read_network(bundle, "face_detector"))

    def faces(self, rgb: Image, view: Square) -> list[Square]:
        """Return the faces in an upright view of the picture, largest first."""
        # Averaging a finer crop keeps fine detail from aliasing.
        fine = cut(rgb, view, 2 * SIZE, cv2.BORDER_CONSTANT)
        small = cv2.resize(fine, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
        self._network.input()[:] = small * np.float32(2 / 255) - 1
        offsets, logits = (output[0] for output in self._network.run())

        likely = np.flatnonzero(logits[:, 0] > 0)
        likely = likely[np.argsort(-logits[likely, 0])]
        boxes = offsets[likely, :8].astype(float)  # centre, size, right eye, left eye
        boxes[:, :2] += _ANCHORS[likely]
        faces = []
        while len(boxes):
            same = np.hypot(*(boxes[:, :2] - boxes[0, :2]).T) <= SAME_FACE * abs(boxes[0, 2])
            x, y, side, _, right_x, right_y, left_x, left_y = boxes[same].mean(axis=0)
            x, y, _ = into_picture(np.array([x, y, 0]), view, SIZE)
            angle = math.atan2(left_y - right_y, left_x - right_x)
            faces.append(Square(x, y, side * view.side / SIZE, angle))
            boxes = boxes[~same]
        return sorted(faces, key=lambda face: -face.side)
