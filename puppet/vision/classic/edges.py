"""A grey picture as planes of edge direction and of light and dark, whatever its exposure."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats

DIRECTIONS = 8
PLANES = DIRECTIONS + 2
_ANGLES = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
# From an edge's two slopes, its strength and the local contrast, to each plane before clipping.
_MIX = np.zeros((PLANES, 4), np.float32)
_MIX[:DIRECTIONS, :3] = 2 * np.c_[np.cos(_ANGLES), np.sin(_ANGLES), np.full(DIRECTIONS, -0.55)]
_MIX[DIRECTIONS:, 3] = 0.6, -0.6
_REACH = (13, 13)
_FLOOR, _NOISE = 0.35, 0.5  # so that flat skin is not stretched into edges


def edge_planes(grey: Floats) -> Floats:
    """Return the planes one under another, so that one call of OpenCV's serves them all."""
    terms = np.empty((4, *grey.shape), np.float32)
    cv2.Sobel(grey, -1, 1, 0, terms[0], ksize=1)
    cv2.Sobel(grey, -1, 0, 1, terms[1], ksize=1)
    cv2.magnitude(terms[0], terms[1], terms[2])
    cv2.subtract(grey, cv2.blur(grey, (9, 9)), terms[3])
    nearby = cv2.blur(terms[2], _REACH)
    terms /= nearby + (_FLOOR * cv2.mean(nearby)[0] + _NOISE)
    planes = (_MIX @ terms.reshape(4, -1)).reshape(-1, grey.shape[1])
    return np.maximum(planes, 0, out=planes)
