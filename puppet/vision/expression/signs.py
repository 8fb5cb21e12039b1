"""The groups of points that can each be at rest or not, and the signs that tell which."""

from typing import NamedTuple

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.shape import POINTS, ROW, Shape, part_rows, rows

_X, _Y = 0, 1


class _Sign(NamedTuple):
    group: str
    point: str
    origin: str | None  # the point that it is measured from
    axis: int
    among_people: float  # how much it varies at rest, in eye-corner spans
    within_one: float


_MEMBERS = {
    "skull": part_rows("skull"),
    "lids": rows("3.1 3.3"),
    "gaze": rows("3.5"),
    "brows": rows("4.1 4.3 4.5"),
    "mouth": np.concatenate([part_rows(part) for part in ("lips", "jaw", "cheeks")]),
}
_SIGNS = (
    _Sign("lids", "3.1", "3.3", _Y, 0.026, 0.02),
    _Sign("lids", "3.2", "3.4", _Y, 0.026, 0.02),
    _Sign("lids", "3.5", None, _Y, 0.018, 0.02),  # looking down lowers the lids
    _Sign("gaze", "3.5", None, _X, 0.012, 0.02),
    _Sign("gaze", "3.5", None, _Y, 0.012, 0.02),
    _Sign("brows", "4.3", None, _Y, 0.07, 0.025),
    _Sign("brows", "4.4", None, _Y, 0.07, 0.025),
    _Sign("brows", "4.1", "4.2", _X, 0.03, 0.02),
    _Sign("mouth", "8.3", "8.4", _X, 0.06, 0.035),
    _Sign("mouth", "8.3", "2.2", _Y, 0.03, 0.025),
    _Sign("mouth", "2.2", None, _X, 0.02, 0.02),
)

GROUPS = tuple(_MEMBERS)
GROUP_OF_ROW = np.array(
    [next(n for n, group in enumerate(_MEMBERS.values()) if row in group) for row in ROW.values()]
)
AMONG_PEOPLE = np.array([sign.among_people for sign in _SIGNS])
WITHIN_ONE = np.array([sign.within_one for sign in _SIGNS])


def _reading(sign: _Sign) -> Floats:
    weights = np.zeros((len(POINTS), 3))
    weights[ROW[sign.point], sign.axis] = 1
    if sign.origin:
        weights[ROW[sign.origin], sign.axis] = -1
    return weights.ravel()


_READINGS = np.array([_reading(sign) for sign in _SIGNS])
_IN_GROUP = np.array([[sign.group == group for group in GROUPS] for sign in _SIGNS], float)


def likeness(face: Shape, other: Shape, spreads: Floats) -> Floats:
    """Return for each group how alike two faces are, from 0 to 1."""
    deviations = _READINGS @ (face - other).ravel() / spreads
    return np.exp(-0.5 * deviations**2 @ _IN_GROUP)
