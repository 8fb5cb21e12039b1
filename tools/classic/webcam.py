"""What a cheap camera does to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.vision.shape import Image
from tools.classic.contours import mottle, softened


def filmed(grey: Floats, random: Generator) -> Image:
    """`grey` is about 1 on lit skin."""
    side = len(grey)
    grey = np.maximum(grey * np.exp(random.uniform(0, 0.2) * mottle(grey, 4, 4, random)), 0)
    grey = grey ** np.float32(np.exp(random.normal(0, 0.25))) * random.uniform(50, 210)
    grey += random.uniform(0, 25)
    if random.random() < 0.1:  # a moving head
        smear = np.zeros((9, 9), np.uint8)
        x, y = random.integers(-4, 5, 2).tolist()
        cv2.line(smear, (4 - x, 4 - y), (4 + x, 4 + y), 1)
        grey = np.asarray(cv2.filter2D(grey, -1, smear / smear.sum()))
    coarse = round(side * min(random.uniform(0.35, 1.5), 1))
    grey = softened(grey, 0.3 + random.random() ** 2)
    grey = np.asarray(cv2.resize(grey, (coarse, coarse), interpolation=cv2.INTER_AREA), np.float32)
    grey += 6 * random.random() ** 3 * random.standard_normal(grey.shape, np.float32)
    if random.random() < 0.3:
        grey += random.uniform(0, 1.2) * (grey - softened(grey, 1.5))
    picture = grey.clip(0, 255).astype(np.uint8)
    if random.random() < 0.6:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(35, 95))]
        picture = np.asarray(cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], 0))
    picture = np.asarray(cv2.resize(picture, (side, side)))
    if random.random() < 0.07:  # past the frame's edge, a crop repeats the last row
        turned, edge = (
            np.rot90(picture, random.choice([0, 0, 1, 2, 3])),
            round(side * random.uniform(0.6, 0.75)),
        )
        turned[edge:] = turned[edge]
    return np.asarray(picture, np.uint8)
