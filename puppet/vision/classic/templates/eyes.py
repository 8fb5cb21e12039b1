"""The eye's deformable template: four parabolas that meet at the corners and at each lid's peak."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import SPAN
from puppet.vision.classic.templates.fitting import ALONG, area, fitted, lowest

# The centre, the half-width, each lid's height and the place of its peak, and the slant.
_STEPS = np.array([1.0, 0.8, 0.5, 0.7, 0.5, 0.1, 0.1, 0.4])


def eye_evidence(grey: Floats) -> Floats:
    """An eye is dark and full of edges. Closing the edges makes all of it bright."""
    edges = cv2.magnitude(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1, scale=0.3))
    closed = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 7)))
    return np.asarray(0.25 * closed + cv2.blur(grey, (15, 15)) - grey, np.float32)


def find_eye(grey: Floats, evidence: Floats, near: Floats, half_width: float) -> Floats:
    """Return the upper and the lower lid, each from the picture's left."""
    x, y = lowest(
        np.asarray(cv2.blur(grey, (5, 5))), area(near, 0.07 * SPAN, 0.06 * SPAN, 0.06 * SPAN)
    )
    start = np.array([(x + 2 * near[0]) / 3, y + 1, half_width, 0.055 * SPAN, 0.03 * SPAN, 0, 0, 0])
    return fitted(_lids, start, _STEPS, evidence)


def _lids(rows: Floats) -> Floats:
    x, y, half_width, upper, lower, upper_peak, lower_peak, slant = rows.T[..., None]

    def lid(height: Floats, peak: Floats) -> Floats:
        arch = 1 - ((ALONG - peak) / np.where(peak > ALONG, 1 + peak, 1 - peak)) ** 2
        return np.stack([x + half_width * ALONG, y + slant * ALONG + height * arch], axis=-1)

    return np.stack([lid(-upper, upper_peak), lid(lower, lower_peak)], axis=1)
