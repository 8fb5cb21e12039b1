"""Finding a head's eyeballs, and the rims of its lids."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import label

from puppet.avatar.geometry import sphere_centre
from puppet.mpeg4 import Floats
from puppet.rigging.bare.scan import Mask, Scan
from puppet.rigging.skin import MM, Rim

# The corner toward -X, the top, the bottom, the other corner, and the pupil.
EYE_POINTS = {"l": ("3.11", "3.1", "3.3", "3.7", "3.5"), "r": ("3.12", "3.2", "3.4", "3.8", "3.6")}
_OPEN = 0.2  # an eye's height over its width
_RADIUS, _REACH = 13 * MM, 36 * MM
_STEP, _SUNKEN = 0.4 * MM, 4 * MM
_MARGIN = 0.6 * MM  # so that no white of a painted eye is taken for lid


@dataclass(frozen=True)
class Socket:
    centre: Floats
    ball: Mask  # no vertex, where the eye is part of the skin
    rim: Rim | None  # none, where the eye is shut
    hollow: bool = False  # the lids are there, and the eyeball is not


def find_socket(scan: Scan, side: str) -> Socket:
    start, top, bottom, end, pupil = (scan.points[name] for name in EYE_POINTS[side])
    centre = pupil - (0, 0, _RADIUS)
    ball = _ball(scan, centre)
    x = np.arange(start[0] - 4 * MM, end[0] + 4 * MM, 3 * _STEP)
    y = pupil[1] + np.arange(-12 * MM, 12 * MM, _STEP)
    face = scan.depths(x[:, None], y, scan.skin)
    corners_z = (start[2] + end[2]) / 2
    hollow = not ball.any() and face[len(x) // 2, len(y) // 2] < corners_z - _SUNKEN
    if hollow:
        pieces = label(face < corners_z - _SUNKEN / 2)[0]
        showing = pieces == pieces[len(x) // 2, len(y) // 2]
        centre = np.array([pupil[0], pupil[1], corners_z - 0.25 * (end[0] - start[0])])
    elif ball.any():
        centre = sphere_centre(scan.positions[ball])
        showing = scan.depths(x[:, None], y, ball) > np.maximum(face, centre[2])
    else:
        along = ((x - start[0]) / (end[0] - start[0]))[:, None]
        level, arch = start[1] + along * (end[1] - start[1]), 4 * along * (1 - along)
        high, low = (level + arch * (lid[1] - (start[1] + end[1]) / 2) for lid in (top, bottom))
        showing = (low - _MARGIN < y) & (y < high + _MARGIN) & (arch > 0)
    columns = np.flatnonzero(showing.any(axis=1))
    if len(columns) < 5 or showing.sum(axis=1).max() * _STEP < _OPEN * (end[0] - start[0]):
        return Socket(centre, ball, None)

    first, last = showing[columns].argmax(axis=1), len(y) - showing[columns, ::-1].argmax(axis=1)
    lines = [
        np.column_stack([x[columns], y[rows], face[columns, rows].clip(centre[2])])
        for rows in (last.clip(0, len(y) - 1), (first - 1).clip(0))
    ]
    corners = [
        scan.nearest((lines[0][n] + lines[1][n]) / 2 + (out, 0, 0))
        for n, out in ((0, -MM), (-1, MM))
    ]
    rim = Rim(*(scan.trace(corners[0], corners[1], line, scan.skin) for line in lines))
    if hollow:  # the lids were modelled round a ball
        edge = scan.positions[rim.whole]
        x, y, _ = (edge.min(axis=0) + edge.max(axis=0)) / 2
        centre = np.array([x, y + MM, (centre[2] + sphere_centre(edge)[2]) / 2])
    return Socket(centre, ball, rim, bool(hollow))


def _ball(scan: Scan, centre: Floats) -> Mask:
    """Return the loose pieces that lie wholly in the socket, and are as tall as they are wide."""
    furthest = np.zeros(scan.pieces.max() + 1)
    np.maximum.at(furthest, scan.pieces, np.linalg.norm(scan.positions - centre, axis=1))
    ball = np.zeros(len(scan.positions), bool)
    for piece in np.flatnonzero(furthest < _REACH)[:200]:
        width, height, _ = np.ptp(scan.positions[scan.pieces == piece], axis=0)
        ball |= (scan.pieces == piece) & (width > 8 * MM) & (0.85 * width < height < 1.15 * width)
    return ball
