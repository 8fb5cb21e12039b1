"""Finding an avatar's head, neck, eyes and arms."""

import re

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.gltf.document import Document, extension
from puppet.avatar.gltf.meshes import Geometry
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.shapes.names import words
from puppet.mpeg4 import Floats
from puppet.mpeg4.rest_pose import RestBone, RestPose

Bones = dict[str, int]  # VRM's name for a bone, and its node
_SIDES = {"l": "left", "left": "left", "r": "right", "right": "right"}
_PADDING = {"x", "m", "c", "jnt", "joint", "bind", "bone", "armature", "stretch", "ball"}
# How the usual rigging tools end a bone's name, once its side, padding and numbers are off.
_ENDINGS = {
    "hips": "hips?|pelvis",
    "head": "head|頭",
    "neck": "neck( twist)?|首",
    "Eye": "eye(ball)?",
    "LowerArm": "fore ?arm|lower ?arm|elbow",
    "UpperArm": "(upper ?)?arm",
}


def find_bones(document: Document, tree: Tree) -> Bones:
    if vrm := extension(document.json, "VRMC_vrm"):
        given = vrm.get("humanoid", {}).get("humanBones", {})
        return {name: document.index("nodes", bone["node"]) for name, bone in given.items()}
    joints = {joint for skin in document.json.get("skins", []) for joint in skin["joints"]}
    bones: Bones = {}
    for node in tree.parents:
        parts = words(str(document.item("nodes", node).get("name", "")))
        side = next((_SIDES[part] for part in parts if part in _SIDES), "")
        name = " ".join(p for p in parts if not (p in _SIDES or p in _PADDING or p.isdigit()))
        kind = next((k for k, end in _ENDINGS.items() if re.search(f"(^| )({end})$", name)), "")
        if kind and bool(side) == kind[0].isupper() and (node in joints or not joints):
            bones.setdefault(side + kind, node)
    if not joints and "neck" not in bones:
        bones.pop("head", None)  # it names a mesh, and the teeth and hair are others beside it
    return bones


def measure_rest_pose(tree: Tree, bones: Bones, is_normalised: bool) -> RestPose:
    """VRM 0.x `is_normalised`: a program that loads it sees no bone rotated at rest."""

    def get_rotation(node: int) -> Floats:
        return np.eye(3) if is_normalised or node < 0 else unit(tree.matrices[node, :3, :3].T).T

    rest_bones = {}
    for name in bones.keys() & {"head", "leftEye", "rightEye"}:
        parent = tree.parents[node := bones[name]]
        offset = tree.place(node) - (tree.place(parent) if parent >= 0 else 0)
        parent_rotation = get_rotation(parent)
        rest_bones[name] = RestBone(offset @ parent_rotation, parent_rotation, get_rotation(node))
    return RestPose(rest_bones)


def carried_by(geometry: Geometry, tree: Tree, node: int) -> Floats:
    """Return how much of each vertex moves with a node."""
    return (np.isin(geometry.nodes, tree.family(node)) * geometry.weights).sum(axis=1)


def with_true_head(bones: Bones, geometry: Geometry, tree: Tree) -> Bones:
    """If no bone named as the head moves anything, the head is the bone that carries the morphs."""
    if "head" in bones and carried_by(geometry, tree, bones["head"]).any():
        return bones
    bones = {name: node for name, node in bones.items() if name not in ("head", "neck")}
    face = geometry.morphing
    if not len(face) or not (geometry.nodes[face] != geometry.nodes[face, :1]).any():
        return bones  # it has no morphs, or no skin
    head = int(np.bincount(geometry.nodes[face].ravel(), geometry.weights[face].ravel()).argmax())
    neck = tree.parents[head]
    return (
        bones | {"head": head} | ({"neck": neck} if neck >= 0 and tree.parents[neck] >= 0 else {})
    )
