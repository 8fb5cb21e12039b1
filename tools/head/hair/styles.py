"""The hairstyles."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.material import Material
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Part
from puppet.rigging.skin import MM
from tools.head.hair.locks import Envelope, Guide, Tress, make_locks
from tools.head.sculpt import Sculpt
from tools.head.shade import spiral
from tools.head.tubes import tube


@dataclass(frozen=True)
class Style:
    locks: Callable[[Sculpt, Material], list[Part]]
    gloss: float
    fade_mm: float = 7  # how gradually the hair begins
    curly: bool = False


def _skull(head: Sculpt, also: Floats | None = None) -> Envelope:
    positions = head.skin.positions
    points = positions[(positions[:, 1] > -45 * MM) & (head.masks["ears"] < 0.05)]
    points = points[(points[:, 1] > 15 * MM) | (points[:, 2] < 0)]
    centre = head.skin.at("11.4") * (0, 0, 1) + (0, 10 * MM, 0)
    return Envelope(points if also is None else np.vstack([points, centre + also]), centre)


def _grown(tresses: list[Tress], envelope: Envelope, material: Material) -> list[Part]:
    return [part for tress in tresses for part in make_locks(tress, envelope, material)]


def _mirrored(guides: tuple[Guide, ...]) -> tuple[Guide, ...]:
    return tuple(tuple((-bearing, height) for bearing, height in guide) for guide in guides)


def _bob(head: Sculpt, material: Material) -> list[Part]:
    bearing = np.radians(np.arange(50, 311, 10))
    rings = [(82, 78, -30), (85, 78, -66), (82, 74, -92), (72, 66, -114), (54, 52, -128)]
    fall = np.vstack(
        [
            np.column_stack([a * np.sin(bearing), 0 * bearing + y, b * np.cos(bearing)])
            for a, b, y in rings
        ]
    )
    back: Guide = ((170, 62), (180, 38), (180, 8), (180, -26), (180, -58))
    swept: tuple[Guide, ...] = (
        ((24, 39), (-14, 35), (-51, 16), (-60, -22), (-54, -58)),
        ((27, 50), (-28, 50), (-66, 20), (-76, -22), (-74, -58)),
        ((50, 70), (-70, 66), (-96, 26), (-100, -22), (-100, -58)),
        ((140, 70), (-140, 54), (-138, 16), (-138, -24), (-138, -58)),
        back,
    )
    short: tuple[Guide, ...] = (
        ((20, 39), (42, 31), (55, 7), (58, -24), (55, -58)),
        ((22, 50), (56, 42), (73, 12), (78, -24), (75, -58)),
        ((40, 71), (88, 52), (99, 16), (101, -24), (101, -58)),
        ((140, 72), (138, 46), (138, 12), (138, -24), (138, -58)),
        back,
    )
    tresses = [
        Tress(swept, 15, (13, 27, 31, 29, 27, 7), (0, 15, 17, 12, 6, 0), 0.36, 0.03, 15),
        Tress(short, 14, (13, 25, 30, 29, 27, 7), (0, 13, 14, 11, 6, 0), 0.36, 0.03, 15),
        Tress(
            tuple(g[1:] for g in (*swept[1:], *short[3:0:-1])),
            13,
            (25, 48, 52, 48, 36),
            (-1, 1, 0, -2, -1),
            0.1,
            0,
            8,
        ),
    ]
    return _grown(tresses, _skull(head, fall * MM), material)


def _bun(head: Sculpt, material: Material) -> list[Part]:
    skull = _skull(head)
    side: tuple[Guide, ...] = (
        ((2, 31), (4, 55), (15, 82), (175, 66)),
        ((25, 28), (40, 48), (95, 63), (165, 60)),
        ((48, 14), (68, 30), (115, 42), (165, 56)),
        ((68, -6), (92, 10), (128, 26), (170, 52)),
        ((122, -22), (132, 2), (150, 26), (175, 50)),
        ((172, -40), (174, -10), (176, 20), (180, 48)),
    )
    tresses = [
        Tress(guides, 17, (6, 21, 23, 18, 10), (-3, 7, 9, 6, 3), 0.36, ragged=0)
        for guides in (side, _mirrored(side))
    ]
    (seat,), (out,) = skull.at(unit(np.array([[0, 1, -0.42]])))
    knot = Envelope(
        seat + out * 20 * MM + spiral(200) * (35 * MM, 27 * MM, 33 * MM), seat + out * 20 * MM
    )
    coils = tuple(((b, -50), (b + 30, -8), (b + 65, 38), (b + 120, 84)) for b in range(0, 331, 30))
    wound = Tress(coils, 12, (12, 22, 19, 4), (0, 1, 1, -2), 0.45, 0, 7)
    return _grown(tresses, skull, material) + _grown([wound], knot, material)


def _twists(head: Sculpt, material: Material) -> list[Part]:
    random, rays = np.random.default_rng(2), spiral(640)
    roots, normals = _skull(head).at(unit(rays + random.normal(0, 0.018, rays.shape)))
    height = roots[:, 1] - 0.16 * (roots[:, 2] - roots[:, 2].max())
    fullness = smoothstep(64 * MM, 102 * MM, height) * (roots[:, 1] > 48 * MM)
    twists = []
    for root, normal, full in zip(roots, normals, fullness, strict=True):
        if full > 0.06:
            length = (5 + 17 * full + random.uniform(-2, 3)) * MM
            heading = unit(normal + random.normal(0, 0.12, 3) + (0, 0.5, 0.1))
            radius = random.uniform(7, 8.6) * MM
            # A stem with a round end.
            reach = np.r_[-6 * MM, length + radius * np.array([-0.9, -0.3, 0])]
            size = radius * np.array([0.9, 1, 0.7, 0])
            up = np.cross(heading, random.normal(size=3))
            part = tube(root + np.outer(reach, heading), up, size, size, material)
            middle = root + np.outer(reach.clip(max=reach[1]), heading).repeat(7, axis=0)
            shading = unit(unit(part.positions - middle) + 0.5 * heading)
            twists.append(replace(part, normals=shading, uvs=part.uvs * np.array([0.5, 0.6])))
    return twists


def _spikes(head: Sculpt, material: Material) -> list[Part]:
    def fan(bearings: range, top: float, tip: float, swirl: float) -> tuple[Guide, ...]:
        return tuple(
            ((b, top), (b + swirl / 3, (top + tip) / 2), (b + swirl, tip)) for b in bearings
        )

    fringe: tuple[Guide, ...] = (
        ((-50, 60), (-52, 34), (-62, 6)),
        ((-30, 66), (-26, 43), (-22, 20)),
        ((0, 70), (10, 46), (22, 22)),
        ((50, 64), (52, 36), (63, 6)),
    )
    tresses = [
        Tress(
            fan(range(72, 289, 27), 44, -8, 0), 15, (24, 36, 26, 0), (1, 6, 7, 10), 0.35, 0.15, 6
        ),
        Tress(
            fan(range(125, 236, 22), 14, -38, 0), 7, (24, 34, 26, 0), (1, 4, 4, 6), 0.35, 0.15, 6
        ),
        Tress(fringe, 8, (20, 34, 27, 0), (3, 13, 13, 9), 0.4, 0.12, 8),
        Tress(
            fan(range(30, 331, 30), 80, 32, 14), 11, (18, 38, 28, 0), (3, 13, 17, 27), 0.42, 0.2, 8
        ),
        Tress(
            fan(range(-60, 241, 60), 89, 56, 30), 6, (20, 32, 22, 0), (6, 19, 25, 38), 0.5, 0.2, 7
        ),
    ]
    return _grown(tresses, _skull(head), material)


STYLES = {
    "bob": Style(_bob, gloss=0.55),
    "bun": Style(_bun, gloss=0.12, fade_mm=9),
    "twists": Style(_twists, gloss=0.3, fade_mm=8, curly=True),
    "spikes": Style(_spikes, gloss=0.3),
}
