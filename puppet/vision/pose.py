"""Splitting a tracked shape into where the head is and what the face does."""

from typing import NamedTuple

import cv2
import numpy as np

from puppet.mpeg4 import rotation_angles, rotation_matrix
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.shape import Shape, rows

MAX_PITCH, MAX_YAW = 1.1, 1.4  # radians
MAX_MISFIT = 0.12  # from the mean skull, in eye-corner spans
MIN_PIXELS = 8

# Spread from forehead to jaw, which steadies pitch, on points that expressions barely move.
_SKULL = rows("2.13 3.7 3.11 5.3 9.1 9.3 9.7 9.12 9.13 11.1")
_MEAN_SKULL = MEAN_SHAPE[_SKULL] - MEAN_SHAPE[_SKULL].mean(axis=0)
_TO_CENTRE = np.eye(len(MEAN_SHAPE))[_SKULL].mean(axis=0)
_TO_MEAN_SKULL = np.eye(len(MEAN_SHAPE))[:, _SKULL] @ _MEAN_SKULL / np.sum(_MEAN_SKULL**2)
_PICTURE_AXES = np.array([1.0, -1.0, -1.0])  # in a picture y runs down and depth away


class HeadPose(NamedTuple):
    pitch: float  # radians
    yaw: float
    roll: float
    x: float  # pixels
    y: float
    scale: float  # pixels between the outer eye corners of an average face of this size


def unpose(shape: Shape) -> tuple[HeadPose, Shape]:
    """Return the head's pose, and the face turned to the front at the average face's size."""
    centre = _TO_CENTRE @ shape
    spread, left, right = cv2.SVDecomp(shape.T @ _TO_MEAN_SKULL)
    turn = left @ right
    if cv2.determinant(turn) < 0:
        turn = (left * (1, 1, -1)) @ right
    scale = sum(spread.ravel().tolist())
    (pitch, yaw, roll), (x, y, _) = rotation_angles(turn * _PICTURE_AXES[:, None]), centre.tolist()
    pose = HeadPose(pitch, yaw, roll, x, y, scale)
    return pose, (shape - centre) @ (turn / scale)


def repose(pose: HeadPose, face: Shape) -> Shape:
    """Undo `unpose`. Depth is measured from the skull's centre."""
    turn = rotation_matrix(pose.pitch, pose.yaw, pose.roll).T * (pose.scale * _PICTURE_AXES)
    return face @ turn + (pose.x, pose.y, 0)


def plausible(shape: Shape) -> bool:
    """Say whether a face could look like this. A locator that slips off gives any shape."""
    pose, face = unpose(shape)
    misfit = np.abs(face[_SKULL] - _MEAN_SKULL).mean()
    turned_away = abs(pose.pitch) > MAX_PITCH or abs(pose.yaw) > MAX_YAW
    return bool(misfit < MAX_MISFIT and pose.scale > MIN_PIXELS and not turned_away)
