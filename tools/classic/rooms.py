"""Pictures with no face: heaps of shapes, lines and letters, whose edges are like a room's."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from tools.classic.contours import mottle, softened


def room(side: int, random: Generator) -> Floats:
    """Return brightness from 0 to 1."""
    picture = np.full((side, side), random.integers(256), np.uint8)
    count = int(np.exp(random.uniform(0.5, 6)))
    squareness, tilt = random.random(), random.normal(0, 4)
    level, spread = random.uniform(50, 200), random.uniform(15, 90)
    for size in np.sort(side * np.exp(random.uniform(-4.2, -0.3, count) * 1.0))[::-1]:
        x, y = random.integers(side, size=2).tolist()
        tone, kind = float(np.clip(random.normal(level, spread), 0, 255)), random.random()
        axes = size * np.exp(random.normal(0, 0.7, 2))
        if kind < 0.06:
            text = "".join(random.choice(list(string.ascii_letters), 6))
            cv2.putText(
                picture, text, (x, y), 0, size / 40 + 0.3, tone, int(size / 20) + 1, cv2.LINE_AA
            )
        elif kind < squareness:
            corners = cv2.boxPoints(((x, y), axes.tolist(), tilt)).astype(np.int32)
            cv2.fillConvexPoly(picture, corners, tone, cv2.LINE_AA)
        else:
            width = -1 if kind < 0.9 else int(random.integers(1, 4))
            cv2.ellipse(
                picture, ((x, y), axes.tolist(), random.uniform(0, 180)), tone, width, cv2.LINE_AA
            )
    grey = softened(picture * np.float32(1 / 255), float(np.exp(random.uniform(-0.9, 1.1))))
    for blotches in (3, 9, 27, 70):  # grain, leaves and folds
        across, down = (blotches * np.exp(random.normal(0, 0.5, 2)) + 2).astype(int).tolist()
        grey *= 1 + 0.25 * random.random() ** 3 * mottle(grey, across, down, random)
    return grey.clip(0, 1)
