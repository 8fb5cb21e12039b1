"""The places on the skin where flow compares two pictures.

Each site is a fixed blend of three feature points, so it stays on the same bit of skin as the
points move. Every triangle gets as many, which crowds them round the eyes and lips.
"""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.shape import PARTS, POINTS, part_rows, rows

_OUTLINE = rows("2.13 10.7 10.9 11.3")
_STEPS = 4  # sites along a triangle's side


def _triangles() -> list[list[int]]:
    flat = MEAN_SHAPE[:, :2] * 1000 + 2000
    # Parted lips keep the triangles of the two lips apart.
    flat[rows("2.2 2.6"), 1] += 15
    flat[rows("2.3 2.8"), 1] -= 15
    mesh = cv2.Subdiv2D((0, 0, 4000, 4000))
    mesh.insert(flat.tolist())
    corners = np.reshape(mesh.getTriangleList(), (-1, 3, 1, 2))
    return np.linalg.norm(corners - flat, axis=-1).argmin(axis=-1).tolist()


def _blends() -> Floats:
    grid = [(a, b, _STEPS - 1 - a - b) for a in range(_STEPS) for b in range(_STEPS - a)]
    shares = (np.array(grid) + 1 / 3) / _STEPS
    blends = np.vstack([shares @ np.eye(len(POINTS))[triangle] for triangle in _triangles()])
    # The outline is where the face meets the background, and it does not turn with the skin.
    return blends[blends[:, _OUTLINE].sum(axis=1) < 0.6]


BLENDS = _blends().astype(np.float32)  # sites x points
_BELONGING = np.array([BLENDS[:, part_rows(part)].sum(axis=1) for part in PARTS])
PART_MEANS = _BELONGING / _BELONGING.sum(axis=1, keepdims=True)  # parts x sites
