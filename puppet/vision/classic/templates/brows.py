"""A brow is the higher of the two largest shapes that Laplacian-of-Gaussian contours close."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import SPAN
from puppet.vision.classic.templates.fitting import area

_FAINT = 0.2  # of the strongest response. At zero, skin's own grain joins the brow to the eye


def dark_shapes(grey: Floats) -> Floats:
    """Return the Laplacian of Gaussian, which is positive within the contours of dark things."""
    return np.asarray(cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), 2.4, sigmaY=1.6), -1))


def find_brow(shapes: Floats, eye: Floats) -> Floats | None:
    """Return the brow's two ends and its middle, from the picture's left."""
    rows, columns = area(eye, 0.26 * SPAN, 0.36 * SPAN, 0.06 * SPAN)
    near = shapes[rows, columns]
    inside = (near > _FAINT * np.sort(near, None)[near.size * 98 // 100]).view(np.uint8)
    count, labels, sizes, centres = cv2.connectedComponentsWithStats(inside, connectivity=4)
    if count < 3:
        return None
    largest = 1 + np.argsort(-sizes[1:, cv2.CC_STAT_AREA])[:2]
    y, x = np.nonzero(labels == largest[centres[largest, 1].argmin()])
    if np.ptp(x) < 0.15 * SPAN:
        return None
    across = np.linspace(x.min(), x.max(), 3)
    return np.c_[across + columns.start, np.polyval(np.polyfit(x, y, 2), across) + rows.start]
