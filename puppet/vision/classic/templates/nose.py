"""The nostrils are two dark spots, and the nose's tip is the bright one above them."""

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic.chip import SPAN
from puppet.vision.classic.templates.fitting import area, lowest

_HALF_APART = round(0.1 * SPAN)


def nostril_depth(grey: Floats) -> Floats:
    """Return, for each pixel, how much darker than their surroundings both spots beside it are."""
    spots = cv2.GaussianBlur(grey, (0, 0), 1.6, sigmaY=1.0)
    dark = np.asarray(cv2.morphologyEx(spots, cv2.MORPH_BLACKHAT, np.ones((9, 11))))
    left, right, further_left, further_right = (
        np.roll(dark, n * _HALF_APART, axis=1) for n in (1, -1, 3, -3)
    )
    # A brow or a mouth is as dark between the two spots, or goes on past them.
    return np.minimum(left, right) - 0.5 * dark - 0.3 * (further_left + further_right)


def find_nose(grey: Floats, near: Floats) -> Floats:
    """Return the nostril on the picture's left, the tip, and the other nostril."""
    between = lowest(-nostril_depth(grey), area(near, 0.07 * SPAN, 0.08 * SPAN, 0.06 * SPAN))
    smooth = np.asarray(cv2.GaussianBlur(grey, (0, 0), 1.2), np.float32)
    left, right = (
        lowest(smooth, area(between + (side * _HALF_APART, 0), 2, 1, 1)) for side in (-1, 1)
    )
    return np.array([left, lowest(-smooth, area(between - (0, 0.12 * SPAN), 2, 3, 3)), right])


def nostril_candidates(grey: Floats, count: int) -> Floats:
    """Return the likeliest places between two nostrils in a whole chip, best first."""
    depth = nostril_depth(grey)
    depth[:, : 3 * _HALF_APART] = depth[:, -3 * _HALF_APART :] = 0
    y, x = np.nonzero((depth == cv2.dilate(depth, np.ones((21, 21)))) & (depth > 1))
    return np.c_[x, y][np.argsort(-depth[y, x])[:count]].astype(float)
