"""The face as it would look from straight ahead, so that turning the head changes nothing."""

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.vision.mean_face import MEAN_SHAPE, TURN_BIAS
from puppet.vision.pose import HeadPose
from puppet.vision.shape import POINTS, ROW, Shape, mirrored

# The correction was fitted up to these radians, and is held beyond them.
MAX_PITCH, MAX_YAW = 0.5, 0.8
FAR_SIDE_FADES, FAR_SIDE_COPIES = (0.25, 0.7), 0.9
# Points are taken relative to the nearest fixed ones, which share their errors. The brows cannot
# use the eye corners, because a blink pulls those down.
_ANCHORS = {
    ("3.7", "3.11"): ("3.1", "3.3", "3.5"),
    ("3.12", "3.8"): ("3.2", "3.4", "3.6"),
    ("9.6", "9.7"): ("4.1", "4.2", "4.3", "4.4", "4.5", "4.6", "5.3", "5.4"),
}


def turn_terms(pitch: float, yaw: float) -> Floats:
    pitch, yaw = min(max(pitch, -MAX_PITCH), MAX_PITCH), min(max(yaw, -MAX_YAW), MAX_YAW)
    return np.array([pitch, yaw, pitch * pitch, yaw * yaw, pitch * yaw])


def _anchoring() -> Floats:
    matrix = np.eye(len(POINTS))
    for anchors, names in _ANCHORS.items():
        matrix[np.ix_([ROW[n] for n in names], [ROW[a] for a in anchors])] = -1 / len(anchors)
    return matrix


_ANCHORING = _anchoring()


def front_view(pose: HeadPose, face: Shape) -> Shape:
    """Take out of an unposed face the errors that trackers make at this pose."""
    corrected = face - turn_terms(pose.pitch, pose.yaw) @ TURN_BIAS
    return MEAN_SHAPE + _ANCHORING @ (corrected - MEAN_SHAPE)


def near_side_favoured(moves: Shape, yaw: float) -> Shape:
    """Let the side that is turned away, and so is mostly guessed, copy the side in view."""
    share = FAR_SIDE_COPIES * smoothstep(*FAR_SIDE_FADES, abs(yaw))
    if not share:
        return moves
    far = MEAN_SHAPE[:, :1] * yaw > 0
    return moves + share * far * (mirrored(moves) - moves)
