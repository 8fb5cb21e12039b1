"""Face Mesh's 478 points: the crop that they are found in, and the feature points among them."""

import math

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square
from puppet.vision.shape import POINTS, ROW, Shape

NAME, SIZE, VERTICES = "face_landmarks_detector", 256, 478
MARGIN = 1.5  # the network was trained on crops this much larger than the face

# A brow's point lies midway between the vertices on its upper and lower edges.
_VERTICES = {
    "2.1": (152, 152), "2.2": (13, 13), "2.3": (14, 14), "2.4": (308, 308), "2.5": (78, 78),
    "2.6": (311, 311), "2.7": (81, 81), "2.8": (402, 402), "2.9": (178, 178),
    "2.10": (199, 199), "2.11": (378, 378), "2.12": (149, 149),
    "2.13": (397, 397), "2.14": (172, 172),
    "3.1": (386, 386), "3.2": (159, 159), "3.3": (374, 374), "3.4": (145, 145),
    "3.5": (473, 473), "3.6": (468, 468), "3.7": (263, 263), "3.8": (133, 133),
    "3.11": (362, 362), "3.12": (33, 33),
    "4.1": (336, 285), "4.2": (107, 55), "4.3": (334, 282), "4.4": (105, 52),
    "4.5": (300, 276), "4.6": (70, 46),
    "5.1": (411, 411), "5.2": (187, 187), "5.3": (347, 347), "5.4": (118, 118),
    "8.1": (0, 0), "8.2": (17, 17), "8.3": (291, 291), "8.4": (61, 61),
    "8.5": (269, 269), "8.6": (39, 39), "8.7": (405, 405), "8.8": (181, 181),
    "8.9": (37, 37), "8.10": (267, 267),
    "9.1": (358, 358), "9.2": (129, 129), "9.3": (4, 4), "9.4": (98, 98), "9.5": (327, 327),
    "9.6": (122, 122), "9.7": (351, 351), "9.12": (195, 195),
    "9.13": (437, 437), "9.14": (217, 217), "9.15": (2, 2),
    "10.7": (323, 323), "10.8": (93, 93), "10.9": (356, 356), "10.10": (127, 127),
    "11.1": (10, 10), "11.2": (54, 54), "11.3": (284, 284),
}  # fmt: skip
_FIRST, _SECOND = np.array([_VERTICES[name] for name in POINTS]).T


def feature_points(mesh: Floats) -> Shape:
    return (mesh[_FIRST] + mesh[_SECOND]) / 2


def square_round(shape: Shape) -> Square:
    """Return the square that holds a face, turned so that its eyes are level."""
    xs, ys, _ = shape.T.tolist()
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    across, down = (axis[ROW["3.7"]] - axis[ROW["3.12"]] for axis in (xs, ys))
    side = max(right - left, bottom - top)
    return Square((left + right) / 2, (top + bottom) / 2, side, math.atan2(down, across))


def crop_round(face: Square) -> Square:
    return face._replace(side=face.side * MARGIN)
