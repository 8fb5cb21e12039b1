"""Putting to use the morphs whose names mean nothing to Puppet."""

from dataclasses import replace

import numpy as np

from puppet.avatar import Rig
from puppet.avatar.shapes.cloning import cloned
from puppet.avatar.shapes.shape import Shape
from puppet.errors import PuppetError
from puppet.mpeg4 import Floats
from puppet.rigging.sighting import Points, close_up, sighter

# Lips and lids that touch cannot be told apart where they meet, so each is read a little way in.
_TOWARD = {"2.2": "8.1", "2.6": "8.5", "2.7": "8.6", "2.3": "8.2", "2.8": "8.7", "2.9": "8.8"}
_WAY_IN = 0.4
_LIDS = {"3.1": 1, "3.2": 1, "3.3": -1, "3.4": -1}
_LID_REACH = 0.035  # eye spans


def measured_roles(rig: Rig, shapes: list[Shape]) -> tuple[Rig, dict[str, Shape]]:
    """Return the rig with its feature points, and roles for these shapes."""
    with sighter(rig) as eye:
        rough = eye.points(rig.framing)
        points = rough and eye.points(close_up(rough))
    if not points:
        raise PuppetError("no face was found on it to measure them by")
    # How far each vertex can go, leaving out the morphs that move the whole head.
    travel = np.zeros(len(rig.mesh.positions))
    bridge = 3 * np.linalg.norm(rig.mesh.positions - points["9.12"], axis=1).argmin()
    for shape in shapes:
        if abs(shape.offsets[bridge : bridge + 3]).max() < 0.5 * abs(shape.offsets).max():
            np.maximum.at(travel, shape.offsets.indices // 3, abs(shape.offsets.data))
    vertices = _carriers(rig.mesh.positions, rig.mesh.normals, points, travel)
    return replace(rig, points=points, point_vertices=vertices), cloned(shapes, points, vertices)


def _carriers(positions: Floats, normals: Floats, points: Points, travel: Floats) -> dict[str, int]:
    span = np.linalg.norm(points["3.7"] - points["3.12"])
    vertices = {}
    for name, place in points.items():
        place = place + _WAY_IN * (points[_TOWARD.get(name, name)] - place)
        distances = np.linalg.norm(positions - place, axis=1) / span + (normals[:, 2] < -0.1)
        if name in _LIDS:
            # The eyeball and the other lid are as near as the rim is. It is what moves the most.
            own_side = _LIDS[name] * (positions[:, 1] - place[1]) > -_LID_REACH * span / 2
            near = own_side & (
                distances < max(distances[travel > 0].min(initial=9) * 1.5, _LID_REACH)
            )
            distances = distances - near * travel / span * 9
        vertices[name] = int(distances.argmin())
    return vertices
