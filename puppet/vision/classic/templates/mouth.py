"""The mouth's deformable template: a fourth-order curve for each lip."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import SPAN
from puppet.vision.classic.templates.fitting import ALONG, area, fitted, lowest
from puppet.vision.shape import Image

# The centre, the half-width, each lip's height and fullness, and the slant.
_STEPS = np.array([1.0, 1.0, 1.2, 1.2, 1.5, 2.0, 2.0, 0.5])


def find_mouth(rgb: Image, grey: Floats, corners: Floats, lips: Floats) -> Floats:
    """Return the two lips' outer lines, given a guess at the corners and at the lips' middles."""
    red, green, _ = np.moveaxis(rgb.astype(np.float32) + 12, -1, 0)
    # Lips are redder than skin, and in a grey picture only darker.
    evidence = 700 * red / (red + green) - 0.5 * grey
    evidence = np.asarray(cv2.GaussianBlur(evidence - cv2.blur(evidence, (35, 35)), (3, 3), 0))
    middle = corners.mean(axis=0)
    _, y = lowest(np.asarray(cv2.blur(grey, (25, 1))), area(middle, 2, 0.05 * SPAN, 0.05 * SPAN))
    half_width = abs(corners[0, 0] - corners[1, 0]) / 2
    start = np.array([middle[0], y, half_width, y - lips[0, 1], lips[1, 1] - y, 3, 0, 0])
    return fitted(_lips, start, _STEPS, evidence)


def _lips(rows: Floats) -> Floats:
    x, y, half_width, upper, lower, upper_fullness, lower_fullness, slant = rows.T[..., None]

    def lip(height: Floats, fullness: Floats) -> Floats:
        rise = height * (1 - ALONG**2) + fullness * (ALONG**2 - ALONG**4)
        return np.stack([x + half_width * ALONG, y + slant * ALONG + rise], axis=-1)

    return np.stack([lip(-upper, -upper_fullness), lip(lower, lower_fullness)], axis=1)
