"""Standing an avatar at ease: upright, facing +Z, with its arms lowered."""

from dataclasses import replace

import numpy as np

from puppet.avatar.geometry import turns_between, unit
from puppet.avatar.gltf.document import Document, extension
from puppet.avatar.gltf.humanoid import Bones
from puppet.avatar.gltf.nodes import Tree
from puppet.mpeg4 import Floats

_ARM_FROM_VERTICAL = np.radians(16)


def at_ease(document: Document, tree: Tree, bones: Bones, backward: bool) -> Tree:
    facing = np.eye(4)
    facing[:3, :3] = _facing(tree, bones, backward)
    tree = replace(tree, matrices=facing @ tree.matrices)
    for side, outward in (("left", 1), ("right", -1)):
        if {f"{side}UpperArm", f"{side}LowerArm"} <= bones.keys():
            shoulder = tree.place(bones[f"{side}UpperArm"])
            arm = unit(tree.place(bones[f"{side}LowerArm"]) - shoulder)
            hanging = np.array(
                [outward * np.sin(_ARM_FROM_VERTICAL), -np.cos(_ARM_FROM_VERTICAL), 0]
            )
            if arm[1] > hanging[1] and arm.any():
                lowering = np.eye(4)
                lowering[:3, :3] = turn = turns_between(arm[None], hanging[None])[0]
                lowering[:3, 3] = shoulder - turn @ shoulder
                family = _with_sleeves(document, tree, bones[f"{side}UpperArm"])
                tree.matrices[family] = lowering @ tree.matrices[family]
    return tree


def _facing(tree: Tree, bones: Bones, backward: bool) -> Floats:
    """Return the quarter turns that the bones call for. Any smaller lean is the avatar's own."""

    def axis(*pairs: tuple[str, str], default: tuple[float, ...]) -> Floats:
        spans = [
            tree.place(bones[a]) - tree.place(bones[b]) for a, b in pairs if {a, b} <= bones.keys()
        ]
        span = next((span for span in spans if span.any()), np.array(default))
        return np.sign(span) * (np.arange(3) == abs(span).argmax())

    sideways = (-1.0 if backward else 1.0, 0, 0)
    left = axis(("leftUpperArm", "rightUpperArm"), ("leftEye", "rightEye"), default=sideways)
    up = axis(("head", "hips"), default=(0, 1.0, 0))
    if left @ up:
        left, up = np.array(sideways), np.array((0, 1.0, 0))
    return np.array([left, up, np.cross(left, up)])


def _with_sleeves(document: Document, tree: Tree, arm: int) -> list[int]:
    """VRM 1.0 can hang a sleeve beside the arm, with a constraint that makes it follow."""
    family, followers = set(tree.family(arm)), []
    for node in tree.parents:
        given = extension(document.item("nodes", node), "VRMC_node_constraint") or {}
        rule = given.get("constraint", {})
        if (rule.get("aim") or rule.get("rotation") or {}).get("source") in family:
            followers.append(node)
    return tree.family(arm, *followers)
