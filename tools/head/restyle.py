"""Bending space to draw a face the way an animator would: larger eyes, a smaller nose and jaw."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from puppet.avatar.geometry import vertex_normals
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.skin import MM, Skin
from tools.head.character import Build


def restyling(build: Build, points: dict[str, Floats], eye: Floats) -> Callable[[Floats], Floats]:
    """Return a function that moves any places in the head. `eye` is the left eyeball's centre."""

    def restyled(places: Floats) -> Floats:
        result = places.copy()
        for centre in (eye, eye * (-1, 1, 1)):
            # The eyeball keeps its shape and sinks as it grows, so that it does not bulge.
            to = places - centre
            near = 1 / (1 + (np.linalg.norm(to, axis=1) / (27 * MM)) ** 4)
            own_side = smoothstep(-2 * MM, 16 * MM, places[:, 0] * np.sign(centre[0]))
            outward = (5 * MM * np.sign(centre[0]), 0, -15 * MM)
            result += (build.eyes - 1) * (near * own_side)[:, None] * (to + outward)

        root = (points["9.1"] + points["9.2"]) / 2 + (0, 2 * MM, 0)
        near = 1 - smoothstep(
            14 * MM, 44 * MM, np.linalg.norm((places - root) * (1, 1.2, 0.6), axis=1)
        )
        result += (build.nose - 1) * near[:, None] * (places - root)

        _, y, z = places.T
        below_eyes = np.logaddexp(0, (-y - 16 * MM) / (7 * MM)) * 7 * MM
        result[:, 1] += (1 - build.lower_face) * below_eyes
        beside_mouth = smoothstep(10 * MM, 55 * MM, abs(places[:, 0]))
        down = y / points["2.1"][1]
        in_jaw = np.exp(-(((down - 0.82) / 0.33) ** 2)) * smoothstep(-85 * MM, -45 * MM, z)
        result[:, 0] *= 1 + (build.jaw - 1) * in_jaw * (0.4 + 0.6 * beside_mouth)
        result[:, 0] *= 1 + (build.width - 1) * smoothstep(-150 * MM, -60 * MM, y)

        throat = points["2.1"][1] + np.interp(z, [-110 * MM, -20 * MM], [45 * MM, -4 * MM])
        in_neck = smoothstep(35 * MM, -25 * MM, y - throat) * smoothstep(20 * MM, -45 * MM, z)
        result += (build.neck - 1) * in_neck[:, None] * (places - (0, 0, -75 * MM)) * (1, 0, 1)
        return result

    return restyled


def softened(skin: Skin, ears: Floats, passes: int) -> Skin:
    """Smooth the broad surfaces of the face, and leave its features sharp."""
    nose = np.array([skin.points[name] for name in ("9.1", "9.2", "9.3", "9.15")])
    free = smoothstep(3 * MM, 12 * MM, skin.from_lids)
    free *= smoothstep(9 * MM, 20 * MM, skin.distance(np.r_[skin.lips.whole, nose]))
    free *= smoothstep(0, 15 * MM, skin.distance(np.flatnonzero(ears > 0.3)))
    free *= smoothstep(-170 * MM, -140 * MM, skin.positions[:, 1])
    positions = skin.positions
    for _ in range(passes):
        normals = vertex_normals(positions, skin.triangles)
        bend = ((skin.smoothing @ positions - positions) * normals).sum(axis=1)
        # Only what bends more than its surroundings gives way, so that the head does not shrink.
        bend -= 0.9 * skin.smoothed(bend, passes=40)
        positions = positions + normals * (free * bend)[:, None]
    return replace(skin, positions=positions)
