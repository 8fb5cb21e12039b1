"""Where the camera stands to frame a head and shoulders."""

from dataclasses import dataclass, replace

import numpy as np

from puppet.avatar.rig import Framing
from puppet.mpeg4 import Floats, rotation_matrix

# All in heights of the head, chin to crown.
FRAME_HEIGHT = 1.5
MIN_FRAME_WIDTH = 1.1
DISTANCE = 3.6
HEADROOM = 0.14
FACE_DROP, PIVOT_DEPTH = 0.12, 0.25  # from the eyes to the middle of the face, and of the skull
SHOULDER_ROOM = 0.82  # the share of its place that a head beside another is framed in
NEAR, FAR = 1.0, 12.0


@dataclass(frozen=True)
class Orbit:
    """How the camera is moved from its usual place."""

    yaw: float = 0.0  # radians about the head
    pitch: float = 0.0
    zoom: float = 1.0


@dataclass(frozen=True)
class Camera:
    view_projection: Floats
    position: Floats
    picture_height: float  # in the mesh's units, at the eyes


_USUAL = Orbit()


def frame_head(framing: Framing, aspect: float, orbit: Orbit = _USUAL) -> Camera:
    head = framing.crown - framing.chin
    half_height = max(FRAME_HEIGHT, MIN_FRAME_WIDTH / aspect) / 2
    # A tall picture shares its extra room between the space above and the chest.
    aim = (
        framing.crown
        + (HEADROOM - FRAME_HEIGHT / 2 + 0.3 * (half_height - FRAME_HEIGHT / 2)) * head
    )
    # A close view keeps the face in the middle.
    aim += (framing.eyes[1] - FACE_DROP * head - aim) * max(1 - 1 / orbit.zoom**2, 0)
    half_height /= orbit.zoom
    # The lens is level with the eyes and shifted, so that the head looks straight at the viewer.
    position = np.add(framing.eyes, (0, 0, DISTANCE * head))
    shift = (aim - position[1]) / (half_height * head)
    focal = DISTANCE / half_height
    near, far = NEAR * head, FAR * head
    projection = np.array(
        [
            [focal / aspect, 0, 0, 0],
            [0, focal, shift, 0],
            [0, 0, (near + far) / (near - far), 2 * near * far / (near - far)],
            [0, 0, -1, 0],
        ]
    )
    turn, centre = (
        rotation_matrix(orbit.pitch, orbit.yaw, 0),
        position - (0, 0, (DISTANCE + PIVOT_DEPTH) * head),
    )
    position = centre + turn @ (position - centre)
    view = np.eye(4)
    view[:3, :3], view[:3, 3] = turn.T, -turn.T @ position
    return Camera(projection @ view, position, 2 * half_height * head)


def in_place(camera: Camera, place: int, places: int) -> Camera:
    """Move a picture to one of so many places side by side. It may spill into the next."""
    aside = np.eye(4)
    aside[0] = (SHOULDER_ROOM / places, 0, 0, (2 * place + 1) / places - 1)
    return replace(camera, view_projection=aside @ camera.view_projection)
