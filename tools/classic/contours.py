"""The lines of the teacher's 478-point mesh, and soft drawing on grey pictures."""

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats, rotation_matrix
from puppet.vision.neural.mesh import feature_points
from puppet.vision.pose import HeadPose, unpose

# Clockwise on screen, from the top of the forehead.
OVAL = [
    10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377,
    152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109,
]  # fmt: skip
# Each is an upper line and a lower line, from corner to corner.
INNER_LIPS = (
    [78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308],
    [78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308],
)
OUTER_LIPS = (
    [61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291],
    [61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291],
)
LIDS = (
    ([362, 398, 384, 385, 386, 387, 388, 466, 263], [362, 382, 381, 380, 374, 373, 390, 249, 263]),
    ([33, 246, 161, 160, 159, 158, 157, 173, 133], [33, 7, 163, 144, 145, 153, 154, 155, 133]),
)
PUPILS = [473, 468]
SKIN_POINTS = 468  # the irises come after them
_SHIFT = 4  # bits of a pixel in OpenCV's drawing


def ring(lines: tuple[list[int], list[int]]) -> list[int]:
    return lines[0] + lines[1][::-1]


def unposed_mesh(mesh: Floats) -> tuple[HeadPose, Floats]:
    shape = feature_points(mesh)
    pose, face = unpose(shape)
    turn = rotation_matrix(*pose[:3]) / pose.scale
    return pose, (mesh - shape[0]) * (1, -1, -1) @ turn + face[0]


def fixed(points: Floats) -> np.ndarray:
    return (points[..., :2] * 2**_SHIFT).round().astype(np.int32)


def filled(like: Floats, outline: Floats, blur: float) -> Floats:
    """Return how much of each pixel lies within an outline."""
    mask = cv2.fillPoly(np.zeros(like.shape, np.uint8), [fixed(outline)], 255, cv2.LINE_AA, _SHIFT)
    return softened(mask.astype(np.float32) * np.float32(1 / 255), blur)


def stroked(like: Floats, lines: list[Floats], width: float, blur: float = 0.5) -> Floats:
    mask, thickness = np.zeros(like.shape, np.uint8), max(round(width), 1)
    cv2.polylines(mask, [fixed(line) for line in lines], False, 255, thickness, cv2.LINE_AA, _SHIFT)
    return softened(mask.astype(np.float32) * np.float32(min(width, 1) / 255), blur)


def softened(grey: Floats, blur: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), blur))


def painted(grey: Floats, paint: Floats | float, cover: Floats) -> Floats:
    return (grey + (paint - grey) * cover).astype(np.float32)


def mottle(like: Floats, across: int, down: int, random: Generator) -> Floats:
    """Return smooth noise with about so many blotches each way."""
    coarse = random.standard_normal((down, across), np.float32)
    return np.asarray(cv2.resize(coarse, like.shape[::-1], interpolation=cv2.INTER_CUBIC))
