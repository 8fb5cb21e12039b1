"""A character's bare shape: MakeHuman's head, restyled and refined once."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from puppet.avatar.rig import Indices
from puppet.mpeg4 import RIGHT_TWIN, Floats, smoothstep
from puppet.rigging.lids import lining
from puppet.rigging.lips import lips_sealed
from puppet.rigging.part import triangulated
from puppet.rigging.skin import MM, Rim, Skin
from tools.head.character import Build
from tools.head.makehuman import MakeHuman
from tools.head.restyle import restyling, softened
from tools.head.topology import edge_loop, subdivide

_BUST_BOTTOM, _BUST_HALF_WIDTH = 0.46, 0.13  # on MakeHuman's unshaped body
_PIVOTS = {"body": "spine-1", "neck": "neck", "head": "head", "eye_l": "l-eye", "eye_r": "r-eye"}

# The vertices of MakeHuman's mesh at the feature points of the midline and the left side.
_POINT_VERTICES = {
    "2.1": 5296, "2.2": 474, "2.3": 493, "2.4": 7191, "2.6": 11964, "2.8": 7236, "2.10": 5162,
    "2.11": 11832, "2.13": 7692, "3.1": 6785, "3.3": 6828, "3.7": 6805, "3.9": 6826,
    "3.11": 6850, "3.13": 11515, "4.1": 6983, "4.3": 6996, "4.5": 7024, "5.1": 11907,
    "5.3": 7610, "8.1": 455, "8.2": 492, "8.3": 7162, "8.5": 11956, "8.7": 7235, "8.10": 7210,
    "9.1": 7081, "9.3": 297, "9.5": 7121, "9.7": 6906, "9.12": 201, "9.13": 6974, "9.15": 343,
    "10.1": 12012, "10.3": 12040, "10.5": 12329, "10.7": 7571, "10.9": 12336,
    "11.1": 983, "11.3": 7016, "11.4": 881, "11.6": 962,
}  # fmt: skip


@dataclass(frozen=True)
class Sculpt:
    skin: Skin
    quads: Indices
    pivots: dict[str, Floats]
    units: dict[str, Floats]  # the offsets of the 52 ARKit shapes
    masks: dict[str, Floats]


def sculpt(source: MakeHuman, build: Build) -> Sculpt:
    quads = source.groups["body"].quads
    x, y, _ = source.base[quads].T
    quads = quads[(y.min(axis=0) > _BUST_BOTTOM) & (abs(x).max(axis=0) < _BUST_HALF_WIDTH)]
    kept, coarse = np.unique(quads, return_inverse=True)
    refine, fine = subdivide(coarse, len(kept))
    from_body = refine @ sparse.eye_array(len(source.base), format="csr")[kept]

    points = {name: int(np.searchsorted(kept, v)) for name, v in _POINT_VERTICES.items()}
    for name in points.keys() & RIGHT_TWIN.keys():
        mirrored = source.base[kept[points[name]]] * (-1, 1, 1)
        points[RIGHT_TWIN[name]] = int(abs(source.base[kept] - mirrored).sum(axis=1).argmin())

    body = source.shaped(build.targets)
    joints = np.array([body[source.vertices(f"joint-{j}")].mean(axis=0) for j in _PIVOTS.values()])
    origin = joints[-2:].mean(axis=0)
    plain, joints = from_body @ (body - origin), joints - origin
    restyled = restyling(build, {name: plain[v] for name, v in points.items()}, joints[-2])
    positions = restyled(plain)
    left, right, lips = (_rim(fine, points[p], positions) for p in ("3.1", "3.2", "2.2"))
    points = dict(sorted((points | _halfway_lip_points(plain, lips, points, fine)).items()))
    skin = Skin(positions, triangulated(fine), points, {"l": left, "r": right}, lips)
    masks = {name: from_body @ source.mask(name) for name in ("lips", "ears")}
    masks["mouth"] = lining(skin, lips.whole) * smoothstep(
        1 * MM, 8 * MM, skin.distance(lips.whole)
    )
    units = {name: from_body @ offsets for name, offsets in source.face_units().items()}
    positions = positions + build.smile * (units["mouthSmileLeft"] + units["mouthSmileRight"])
    if build.flat_ears:
        on_ears = smoothstep(0.03, 0.3, skin.smoothed(masks["ears"], 6))[:, None]
        for _ in range(1500):
            positions += (skin.smoothing @ positions - positions) * on_ears
        positions[:, :1] *= 1 - 0.07 * skin.smoothed(on_ears, 25)
    skin = replace(skin, positions=positions)
    return Sculpt(
        lips_sealed(softened(skin, masks["ears"], build.softening)),
        fine,
        dict(zip(_PIVOTS, restyled(joints), strict=True)),
        units,
        masks,
    )


def _rim(quads: Indices, start: int, positions: Floats) -> Rim:
    loop = edge_loop(quads, start, positions)
    loop = np.roll(loop, -positions[loop, 0].argmin())
    far = positions[loop, 0].argmax()
    halves = loop[: far + 1], np.r_[loop[0], loop[: far - 1 : -1]]
    return Rim(*sorted(halves, key=lambda half: start not in half))


def _halfway_lip_points(
    positions: Floats, lips: Rim, points: dict[str, int], quads: Indices
) -> dict[str, int]:
    """Slide these along their loops: how far along the mouth they lie differs between builds."""
    slid = {}
    for name in ("2.6", "2.8", "8.5", "8.7"):
        loop = edge_loop(quads, points[name], positions)
        loop = loop[np.linalg.norm(positions[loop] - positions[points[name]], axis=1) < 12 * MM]
        loop = loop[np.isin(loop, {"2.6": lips.upper, "2.8": lips.lower}.get(name, loop))]
        halfway = positions[points["2.4"], 0] * 0.48
        slid[name] = int(loop[abs(positions[loop, 0] - halfway).argmin()])
        twins = np.linalg.norm(positions - positions[slid[name]] * (-1, 1, 1), axis=1)
        slid[RIGHT_TWIN[name]] = int(twins.argmin())
    return slid
