"""Tying a head's feature points to vertices, and its skin to its jaw."""

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.bare.scan import Scan
from puppet.rigging.bare.sockets import EYE_POINTS, Socket
from puppet.rigging.skin import MM, Rim, Skin

_ON_LIPS = (("2.5", "2.7", "2.2", "2.6", "2.4"), ("2.5", "2.9", "2.3", "2.8", "2.4"))
_ALONG_LIPS = (0, 0.26, 0.5, 0.74, 1)


def make_skin(scan: Scan, lips: Rim, sockets: dict[str, Socket]) -> Skin:
    x = scan.positions[:, 0]
    off_lips = scan.skin & ~np.isin(np.arange(len(x)), lips.whole)
    points = {name: scan.nearest(place, off_lips) for name, place in scan.points.items()}
    for names, half in zip(_ON_LIPS, (lips.upper, lips.lower), strict=True):
        along = (x[half] - x[half[0]]) / (x[half[-1]] - x[half[0]])
        points |= {
            n: int(half[abs(along - a).argmin()]) for n, a in zip(names, _ALONG_LIPS, strict=True)
        }
    lids = {}
    for side, socket in sockets.items():
        _, top, bottom, _, pupil = EYE_POINTS[side]
        if socket.ball.any():
            points[pupil] = scan.nearest(socket.centre + (0, 0, 30 * MM), socket.ball)
        if socket.rim is not None:
            lids[side] = Rim(*(h[x[h].argsort()] for h in (socket.rim.upper, socket.rim.lower)))
            for name, half in ((top, socket.rim.upper), (bottom, socket.rim.lower)):
                points[name] = int(half[abs(x[half] - socket.centre[0]).argmin()])
    return Skin(scan.positions, scan.triangles, points, lids, lips)


def jaw_share(skin: Skin) -> Floats:
    """Each vertex goes with what is nearer along the skin: the jaw, or the skull and throat."""
    x, y, z = skin.positions.T
    upper, lower = (
        half[abs(x[half] - skin.at("2.2")[0]) < 0.3 * np.ptp(x[half])]
        for half in (skin.lips.upper, skin.lips.lower)
    )
    chin = [skin.points[name] for name in ("2.1", "2.10", "2.11", "2.12", "8.2", "8.7", "8.8")]
    fixed = (y > skin.at("9.15")[1]) | (z < -75 * MM) | (y < skin.at("2.1")[1] - 45 * MM)
    to_jaw, to_fixed = (
        skin.distance(np.r_[lower, chin]),
        skin.distance(np.r_[upper, np.flatnonzero(fixed)]),
    )
    share = smoothstep(0.05, 0.9, to_fixed / (to_jaw + to_fixed + 1e-9)) * (to_jaw < 1)
    return skin.smoothed(share, passes=4)
