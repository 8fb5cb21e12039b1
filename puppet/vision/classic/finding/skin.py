"""The thesis's Gaussian model of skin colour in normalised (r, b), and how it adapts."""

from typing import NamedTuple

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.shape import Image, Shape, rows

THRESHOLD = 0.5
_DARK = 12  # levels added to each channel, since the colour of a dark pixel is mostly noise
_WIDER = 4.5  # so that the threshold takes in nearly all of the pixels that were fitted
_LEAST_SPREAD = 0.008**2 * np.eye(2)
_CHEEKS = rows("5.1 5.3 9.12 9.13 9.7 11.1")


class Skin(NamedTuple):
    mean: Floats
    covariance: Floats


# Anybody's, from daylight to a yellow lamp: warmer light moves skin along the long axis.
ANY_SKIN = Skin(np.array([0.44, 0.245]), np.array([[0.0036, -0.0032], [-0.0032, 0.0037]]))


def chroma(rgb: Image) -> Floats:
    """Return a row of r and a row of b, with a column for each pixel."""
    levels = np.array([(1, 0, 0), (0, 0, 1), (1, 1, 1)], np.float32) @ (
        rgb.reshape(-1, 3).T + np.float32(_DARK)
    )
    return levels[:2] / levels[2]


def likelihood(skin: Skin, colours: Floats) -> Floats:
    apart = colours - skin.mean.astype(np.float32)[:, None]
    weighed = np.linalg.inv(skin.covariance).astype(np.float32) @ apart
    return np.exp(-0.5 * (weighed[0] * apart[0] + weighed[1] * apart[1]))


def in_this_light(skin: Skin, colours: Floats, middling: Floats) -> Skin:
    """Narrow the model to the pixels that it takes for skin, most of all those in the middle."""
    weights = likelihood(skin, colours)
    weights *= (weights > THRESHOLD) * middling
    return _fitted(colours, weights) if weights.sum() > 3 else skin


def of_person(rgb: Image, shape: Shape) -> Skin:
    """Fit the model to the cheeks, nose and forehead of a face that has been found."""
    spots = shape[_CHEEKS, :2].astype(np.float32)
    x, y = ((spots[:, None] + spots) / 2).T
    colours = chroma(
        np.asarray(cv2.remap(rgb, x.copy(), y.copy(), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
    )
    off = np.linalg.norm(colours - np.sort(colours)[:, [colours.shape[1] // 2]], axis=0)
    return _fitted(colours, 1.0 * (off <= np.sort(off)[len(off) * 85 // 100]))


def _fitted(colours: Floats, weights: Floats) -> Skin:
    weights = weights / weights.sum()
    mean = colours @ weights
    apart = colours - mean[:, None]
    return Skin(mean, _WIDER * ((apart * weights) @ apart.T + _LEAST_SPREAD))
