"""Standing a head upright, life size and facing +Z, however its file has it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.rig import Framing, Rig, Surface
from puppet.errors import PuppetError
from puppet.mpeg4 import RIGHT_TWIN, Floats, rotation_angles, rotation_matrix
from puppet.rigging.sighting import Points, Sighter, close_up, sighter
from puppet.rigging.skin import MM

_EYE_SPAN = 90 * MM  # between the outer corners
_CORNERS_BEFORE_EYEBALLS = 6 * MM
_UPS = ((0, 1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (1, 0, 0), (-1, 0, 0))
_AHEADS = ((0, 0, 1), (0, -1, 0), (0, 0, -1), (0, 1, 0), (1, 0, 0), (-1, 0, 0))
_SHARES_SEEN = (1.0, 0.5, 0.17)  # of its height, from the top: a head, a bust, a whole figure
_LEFT_ALONE = np.radians((9, 1.5, 1.5))  # a pitch, yaw or roll this small is the face's own


def upright(rig: Rig) -> tuple[Rig, Points]:
    """Return the mesh as `Skin` wants it, and its feature points."""
    positions = rig.mesh.positions - rig.mesh.positions.mean(axis=0)
    positions /= max(abs(positions).max(), 1e-30)
    both_sides = [
        Surface(s.triangles, replace(s.material, double_sided=True)) for s in rig.surfaces
    ]
    shown = replace(rig, mesh=replace(rig.mesh, positions=positions), surfaces=tuple(both_sides))
    with sighter(shown) as eye:
        found = next(filter(None, (_settled(eye, *view) for view in _views(positions))), None)
    if found is None:
        raise PuppetError("no face was found on it. It needs a human face, with a nose and lips")
    placing, points = found
    turn = unit(placing[:, :3])
    positions, normals = positions @ placing[:, :3].T + placing[:, 3], rig.mesh.normals @ turn.T
    surfaces = rig.surfaces
    nose = np.linalg.norm(positions - points["9.12"], axis=1).argsort()[:20]
    if normals[nose, 2].mean() < 0:  # it was saved inside out
        normals, surfaces = (
            -normals,
            tuple(replace(s, triangles=s.triangles[:, ::-1]) for s in surfaces),
        )
    mesh = replace(rig.mesh, positions=positions, normals=normals)
    return replace(rig, mesh=mesh, surfaces=surfaces), points


def _views(positions: Floats) -> Iterator[tuple[Framing, Floats]]:
    for share, up, ahead in product(_SHARES_SEEN, _UPS, _AHEADS):
        if not np.dot(up, ahead):
            turn = np.array([np.cross(up, ahead), up, ahead], float)
            turned = positions @ turn.T
            crown, height = turned[:, 1].max(), max(share * np.ptp(turned[:, 1]) / 1.2, 1e-3)
            top = turned[turned[:, 1] >= crown - height]
            eyes = ((top[:, 0].min() + top[:, 0].max()) / 2, crown - height / 2, top[:, 2].max())
            yield Framing(eyes, crown - height, crown, height / 4), np.c_[turn, np.zeros(3)]


def _settled(eye: Sighter, framing: Framing, placing: Floats) -> tuple[Floats, Points] | None:
    """Look again from straight ahead, which also weeds out false alarms."""
    for _ in range(3):
        if (seen := eye.points(framing, placing)) is None:
            return None
        step = _to_front(seen)
        placing = step @ np.vstack([placing, (0, 0, 0, 1)])
        points = {name: step @ (*place, 1) for name, place in seen.items()}
        framing = close_up(points)
    nose = points["9.3"][2] - (points["9.1"][2] + points["9.2"][2]) / 2
    return (placing, points) if nose > 5 * MM and np.trace(unit(step[:, :3])) > 2.95 else None


def _to_front(points: Points) -> Floats:
    pairs = ("3.7", "4.3", "4.5", "5.1", "5.3", "8.3")
    left = unit(np.sum([points[name] - points[RIGHT_TWIN[name]] for name in pairs], axis=0))
    ahead = unit(np.cross(left, points["11.1"] - points["2.10"]))
    angles = np.array(rotation_angles(np.column_stack([left, np.cross(ahead, left), ahead])))
    turn = rotation_matrix(*angles * (abs(angles) > _LEFT_ALONE)).T
    turn *= _EYE_SPAN / np.linalg.norm(points["3.7"] - points["3.12"])
    between = np.mean([points[name] for name in ("3.7", "3.8", "3.11", "3.12")], axis=0)
    return np.c_[turn, (0, 0, _CORNERS_BEFORE_EYEBALLS) - turn @ between]
