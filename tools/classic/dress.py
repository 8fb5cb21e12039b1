"""What real faces wear and the sources lack: dark mouths, beards, fringes, glasses and hands."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.vision.pose import HeadPose, repose
from puppet.vision.shape import Shape
from tools.classic.contours import (
    INNER_LIPS,
    LIDS,
    OUTER_LIPS,
    OVAL,
    filled,
    mottle,
    painted,
    ring,
    stroked,
    unposed_mesh,
)

_MOUSTACHE = [57, 186, 92, 165, 167, 164, 393, 391, 322, 410, 287]
_GOATEE = [287, 432, 430, 379, 400, 152, 176, 150, 210, 212, 57]
_BEARD = [*OVAL[9:28], 147, 216, 57, 0, 287, 436, 376]
_BROWS = (
    [336, 296, 334, 293, 300, 276, 283, 282, 295, 285],
    [107, 66, 105, 63, 70, 46, 53, 52, 65, 55],
)
_FOLDS = ([358, 423, 426, 436, 432], [129, 203, 206, 216, 212])


@dataclass(frozen=True)
class Bust:
    grey: Floats  # skin is about 1
    cover: Floats  # how much of each pixel is the person
    mesh: Floats
    rest: Shape  # the same person's resting face, unposed
    hollow: bool  # whether the inside of the mouth is still to be painted


def dressed(bust: Bust, room: Floats, random: Generator) -> Floats:
    mesh, (pose, face) = bust.mesh, unposed_mesh(bust.mesh)
    grey = _complexion(bust.grey, mesh, random)
    if random.random() < 0.25:
        grey = _beard(grey, mesh, random)
    if bust.hollow:
        grey = _inside_mouth(grey, mesh, pose, random)
    grey = painted(room, grey, bust.cover)
    for chance, wear in ((0.35, _hair), (0.27, _glasses), (0.12, _hand)):
        if random.random() < chance:
            grey = wear(grey, pose, face, random)
    return grey


def _complexion(grey: Floats, mesh: Floats, random: Generator) -> Floats:
    """Vary the depth of the eyes, brows, lips and folds, and cast shadows from the nose and lip."""
    shade = 1 + random.uniform(0, 0.05) * mottle(grey, 22, 22, random)
    sockets = stroked(grey, [mesh[upper] - (0, 1, 0) for upper, _ in LIDS], 11, 3)
    shade *= 1 - 0.6 * random.random() ** 2 * sockets
    both = random.normal(0, 0.13)
    for outer, inner, own in zip(
        OUTER_LIPS, INNER_LIPS, (-0.55, 0.25), strict=True
    ):  # lit from above
        shade *= 1 + (both + own * random.random() ** 3) * filled(
            grey, mesh[ring((outer, inner))], 0.8
        )
    shade *= 1 - 0.4 * random.random() ** 3 * stroked(grey, [mesh[n] for n in _FOLDS], 2, 1.2)
    fall = random.normal((0, 3, 0), (3, 1.5, 0))
    cast = [mesh[[98, 2, 327]] + fall, mesh[OUTER_LIPS[1][2:-2]] + (0, 3, 0)]
    shade *= 1 - 0.5 * random.random() ** 2 * stroked(grey, cast, 4, 1.6)
    brows = filled(grey, mesh[_BROWS[0]], 1.5) + filled(grey, mesh[_BROWS[1]], 1.5)
    if (depth := random.normal(0, 0.3)) > 0:
        return grey * shade * (1 - min(depth, 0.7) * brows)
    bare = np.asarray(cv2.dilate(cv2.blur(grey, (3, 3)), np.ones((9, 1))), np.float32)
    return painted(grey, bare, np.minimum(brows * -2 * depth, 0.75)) * shade


def _beard(grey: Floats, mesh: Floats, random: Generator) -> Floats:
    cover = filled(grey, mesh[_MOUSTACHE + OUTER_LIPS[0][::-1]], 1) * (random.random() < 0.9)
    if random.random() < 0.85:
        outline = mesh[_GOATEE if random.random() < 0.3 else _BEARD].copy()
        outline[:, 1] += np.maximum(outline[:, 1] - mesh[17, 1], 0) * random.uniform(0, 0.6)
        cover = np.maximum(cover, filled(grey, outline, random.uniform(1, 3)))
    cover *= 1 - filled(grey, mesh[ring(OUTER_LIPS)] + (0, 1, 0), 0.8)
    tone = random.uniform(0.1, 0.5) if random.random() < 0.8 else random.uniform(0.9, 1.4)
    hairs = tone * (1 + 0.22 * mottle(grey, 130, 70, random)) * cv2.blur(grey, (7, 7))
    return painted(grey, hairs, cover * random.uniform(0.4, 1))


def _inside_mouth(grey: Floats, mesh: Floats, pose: HeadPose, random: Generator) -> Floats:
    upper, lower = mesh[INNER_LIPS[0]], mesh[INNER_LIPS[1]]
    gap = (lower[5, 1] - upper[5, 1]) / pose.scale
    if gap < 0.008:
        return grey
    light = float(cv2.blur(grey, (15, 15))[int(mesh[164, 1]), int(mesh[164, 0])])
    middle, half = (upper[0] + upper[-1]) / 2, np.linalg.norm(upper[0] - upper[-1]) / 2
    rows, columns = np.indices(grey.shape, np.float32)
    across = (columns - (middle[0] + upper[5, 0]) / 2) / half
    inside = np.full_like(grey, random.uniform(0.05, 0.35))
    tongue = np.exp(-2 * across**2 - ((rows - lower[5, 1]) / (0.5 * gap * pose.scale + 1)) ** 2)
    inside += tongue * random.uniform(0, 0.5)
    teeth = random.uniform(0.6, 1.6) * np.exp(-random.uniform(0.3, 2.5) * across**2)
    teeth *= 1 - random.uniform(0.1, 0.4) * np.cos(np.arcsin(across.clip(-1, 1)) * 7) ** 8
    # The share of the gap that teeth fill, and the upper row's share of that.
    filling, upper_share = random.uniform((0, -0.3), (1.4, 1.45)).clip(0, (0.96, 1))
    for lip, way, share, longest in (
        (lower, -1, 1 - upper_share, 0.08),
        (upper, 1, upper_share, 0.11),
    ):
        if (shown := min(gap * filling * share, longest) * pose.scale) > 0.3:
            edge = (
                lip[5, 1]
                + way * shown
                + random.uniform(0, 0.6) * (middle[1] - lip[5, 1]) * across**2
            )
            inside = painted(
                inside, teeth * random.uniform(0.8, 1.1), (way * (edge - rows) + 0.4).clip(0, 1)
            )
    opening = filled(grey, np.vstack([upper, lower[::-1]]), 0.55) * min(gap / 0.025, 1)
    return painted(grey, inside * light, opening**1.5)


def _hair(grey: Floats, pose: HeadPose, face: Floats, random: Generator) -> Floats:
    """Add a fringe, long hair at the sides, or both."""
    along, locks = np.linspace(0, 1, 5)[:, None], []
    if random.random() < 0.65:
        reach, slant, sweep = face[105, 1] + random.uniform(-0.06, 0.25), *random.normal(0, 0.17, 2)
        for x in random.uniform(-0.75, 0.75, random.integers(15, 70)):
            tip = (
                x + sweep,
                reach + abs(slant * (x + 0.4 * np.sign(slant)) + random.normal(0, 0.07)),
                0.15 - 0.9 * x * x,
            )
            root = np.array([0.7 * x, face[10, 1] + 0.25, -0.6 * x * x])
            locks.append(root + along * (tip - root))
    if not locks or random.random() < 0.4:
        inner, length = face[356, 0] * random.uniform(0.85, 1.05), random.uniform(0.8, 2.2)
        for x in random.uniform(inner, inner + 0.35, 50) * random.choice([-1, 1], 50):
            depth = -0.45 if x * pose.yaw < 0 else -0.35 + 0.5 * abs(pose.yaw)
            width = x * (0.6 + 0.4 * np.sqrt(np.minimum(3 * along, 1))) + random.normal(
                0, 0.015, (5, 1)
            )
            locks.append(np.hstack([width, face[10, 1] + 0.1 - length * along, 0 * along + depth]))
    tone = random.uniform(0.05, 0.45) if random.random() < 0.7 else random.uniform(0.5, 1.3)
    cover = stroked(grey, [repose(pose, lock) for lock in locks], random.uniform(1, 5), 0.7)
    return painted(grey, tone * (1 + 0.2 * mottle(grey, 110, 14, random)), cover)


def _glasses(grey: Floats, pose: HeadPose, face: Floats, random: Generator) -> Floats:
    eye = (face[263] + face[362]) / 2 + random.normal((0.02, -0.03, 0), (0.012, 0.03, 0))
    half = np.array([eye[0] - random.uniform(0.06, 0.11), random.uniform(0.13, 0.25)])
    turn = np.linspace(0, 2 * np.pi, 33)
    circle = np.c_[np.cos(turn), np.sin(turn)]
    flat = eye[:2] + half * np.sign(circle) * np.abs(circle) ** random.uniform(0.4, 1)
    rim = np.c_[flat, face[6, 2] + 0.06 - 0.25 * flat[:, 0] ** 2]
    lines, lenses = (
        [np.array([rim[14], rim[14] * (0, 1, 1) + (0, 0.02, 0), rim[14] * (-1, 1, 1)])],
        0 * grey,
    )
    shown = random.choice([33, 33, 33, 17])  # some have no rim below
    for side in (1, -1):
        lenses += filled(grey, repose(pose, rim * (side, 1, 1)), 0.6)
        lines.append(rim[:shown] * (side, 1, 1))
        if side * pose.yaw < 0.15:
            lines.append(np.array([rim[2], face[356] + (0.04, 0.04, 0)]) * (side, 1, 1))
    glare = (mottle(grey, 20, 26, random) - random.uniform(0.5, 2.5)).clip(0, 1) * random.uniform(
        0, 0.9
    )
    grey = painted(grey, grey * random.uniform(0.7, 1) + random.uniform(0, 0.12) + glare, lenses)
    frame = stroked(
        grey, [repose(pose, line) for line in lines], random.choice([0.6, 1, 1, 2, 3, 4])
    )
    grey = grey * (1 - random.uniform(0, 0.3) * np.roll(cv2.blur(frame, (3, 3)), 4, axis=0))
    return painted(
        grey,
        random.uniform(0.03, 0.4) if random.random() < 0.7 else random.uniform(0.5, 1.6),
        frame,
    )


def _hand(grey: Floats, pose: HeadPose, face: Floats, random: Generator) -> Floats:
    """Lay fingers, or a microphone, over the edge of the face."""
    angle = random.normal(-np.pi / 2, 0.9)
    out = np.array([np.cos(angle), np.sin(angle), 0])
    tip, aside = face[0] + out * random.uniform(0.15, 0.7), np.array([-out[1], out[0], 0])
    fingers = random.integers(1, 5)
    tone = random.uniform(0.6, 1.25) if random.random() < 0.75 else random.uniform(0.05, 0.3)
    for finger in range(fingers):
        start = tip + aside * 0.19 * (finger - fingers / 2) + out * random.uniform(0, 0.25)
        line = [repose(pose, np.array([start, start + 2 * out]))]
        grey = grey * (1 - 0.4 * stroked(grey, line, 0.24 * pose.scale, 1.5))
        grey = painted(
            grey,
            tone * (1 + 0.07 * mottle(grey, 25, 25, random)),
            stroked(grey, line, 0.16 * pose.scale, 1),
        )
    return grey
