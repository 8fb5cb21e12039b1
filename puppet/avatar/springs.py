"""Spring bones: joints that trail behind the head, as VRM describes them."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.geometry import turns_between, unit
from puppet.avatar.rig import Skeleton, Springs
from puppet.mpeg4 import Floats

_TICK_S = 1 / 60  # VRM's drag is for one frame, and its makers tune it at this rate
_LONGEST_STEP_S = 1 / 15
_SETTLING_STEPS = 20


@dataclass(frozen=True)
class Swing:
    tails: Floats
    speeds: Floats


def swing(
    springs: Springs, skeleton: Skeleton, matrices: Floats, before: Swing | None, step_s: float
) -> Swing:
    """Move the tails on by this long, and turn the swinging joints' matrices to point at them."""
    if before is None:
        tails = _carried(matrices[springs.joints], springs.tails)
        before = Swing(tails, np.zeros_like(tails))
        for _ in range(_SETTLING_STEPS):
            tails = swing(springs, skeleton, matrices, before, _LONGEST_STEP_S).tails
            before = Swing(tails, before.speeds)
    step_s = min(max(step_s, 1e-3), _LONGEST_STEP_S)
    ticks = step_s / _TICK_S
    tails = before.tails + before.speeds * (step_s * (1 - springs.drag) ** ticks)[:, None]
    colliders = springs.colliders
    ends = [_carried(matrices[colliders.joints], end) for end in (colliders.starts, colliders.ends)]
    for level in springs.levels:
        joints = springs.joints[level]
        parents, pivots = matrices[skeleton.parents[joints]], skeleton.pivots[joints]
        heads = _carried(parents, pivots)
        resting = _carried(parents, springs.tails[level]) - heads
        lengths, aims = np.linalg.norm(resting, axis=1, keepdims=True), unit(resting)
        pull = aims * springs.stiffness[level, None] + springs.gravity[level]
        moved = heads + unit(tails[level] + pull * step_s * ticks - heads) * lengths
        moved += _pushed_out(moved, springs.reach[level], *ends)
        tails[level] = heads + (directions := unit(moved - heads)) * lengths
        turns = turns_between(aims, directions) @ parents[..., :3]
        matrices[joints] = np.dstack([turns, heads - np.einsum("jik,jk->ji", turns, pivots)])
    return Swing(tails, (tails - before.tails) / step_s)


def _carried(matrices: Floats, places: Floats) -> Floats:
    return np.einsum("jik,jk->ji", matrices[..., :3], places) + matrices[..., 3]


def _pushed_out(tails: Floats, reach: Floats, starts: Floats, ends: Floats) -> Floats:
    axes, away = ends - starts, tails[:, None] - starts
    along = (away * axes).sum(axis=2) / ((axes**2).sum(axis=1) + 1e-18)
    away -= along.clip(0, 1)[..., None] * axes
    depths = np.maximum(reach - np.linalg.norm(away, axis=2), 0)
    return (unit(away) * depths[..., None]).sum(axis=1) / np.maximum((depths > 0).sum(axis=1), 1)[
        :, None
    ]
