"""How much of a head's skin each joint carries."""

import numpy as np

from puppet.avatar.joints import JOINTS, joint_turns
from puppet.avatar.rig import Skeleton
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import Shares
from puppet.rigging.skin import MM, Skin


def skin_joints(skin: Skin, pivots: dict[str, Floats]) -> Shares:
    _, y, z = skin.positions.T
    # Heights are taken across the neck, which leans: the chin is lower than the nape.
    chin = skin.at("2.1")
    nape, throat = pivots["head"][2] - 30 * MM, chin[2] - 55 * MM
    jawline = chin[1] + np.interp(z, [nape, throat], [70 * MM, 0])
    head = smoothstep(-42 * MM, -4 * MM, y - jawline)
    _, neck_y, neck_z = pivots["neck"]
    above_body = smoothstep(-10 * MM, 35 * MM, y - neck_y + 0.45 * (z - neck_z))
    head, above_body = (skin.smoothed(share, passes=8) for share in (head, above_body))
    head = head * above_body
    return {"body": 1 - above_body, "neck": above_body - head, "head": head}


def make_skeleton(pivots: dict[str, Floats], weights: Floats) -> Skeleton:
    """`weights` has a column for each joint."""
    parents, turns, local = joint_turns()
    strongest = np.argsort(-weights, axis=1)[:, :4]
    shares = np.take_along_axis(weights, strongest, axis=1).clip(0)
    shares /= shares.sum(axis=1, keepdims=True)
    return Skeleton(
        parents, np.array([pivots[name] for name in JOINTS]), turns, local, strongest, shares
    )
