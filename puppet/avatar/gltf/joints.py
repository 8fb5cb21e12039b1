"""The few nodes that Puppet moves, as a skeleton. All others ride on the nearest of them."""

import numpy as np

from puppet.avatar.geometry import sphere_centre
from puppet.avatar.gltf.humanoid import Bones
from puppet.avatar.gltf.meshes import Geometry
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.joints import JOINTS, joint_turns
from puppet.avatar.rig import Framing, Indices, Skeleton

_BONES = {"neck": "neck", "head": "head", "eye_l": "leftEye", "eye_r": "rightEye"}
_HEAD = JOINTS.index("head")
EYES = [JOINTS.index("eye_l"), JOINTS.index("eye_r")]


def joint_owners(tree: Tree, bones: Bones, swinging: list[int]) -> Indices:
    """Return the joint that carries each node. The named joints come first, then the swinging."""
    own = {node: len(JOINTS) + number for number, node in enumerate(swinging)}
    own |= {bones[bone]: JOINTS.index(name) for name, bone in _BONES.items() if bone in bones}
    # The last place serves the roots. With no head bone, the whole avatar turns as a head.
    owners = np.full(len(tree.parents) + 1, 0 if "head" in bones else _HEAD)
    for node, parent in tree.parents.items():
        owners[node] = own.get(node, owners[parent])
    return owners


def make_skeleton(
    geometry: Geometry,
    tree: Tree,
    bones: Bones,
    swinging: list[int],
    owners: Indices,
    framing: Framing,
) -> Skeleton:
    height = framing.crown - framing.chin
    joints = owners[geometry.nodes]
    pivots = {name: tree.place(bones[bone]) for name, bone in _BONES.items() if bone in bones}
    head = pivots.get("head", np.add(framing.eyes, (0, -0.2 * height, -0.35 * height)))
    pivots["body"] = head - (0, height, 0)
    for eye in EYES:
        # An eyeball that is a mesh of its own may have its origin anywhere.
        if "head" not in bones and (own := joints[:, 0] == eye).any():
            pivots[JOINTS[eye]] = sphere_centre(geometry.mesh.positions[own])
    parents, turns, local = joint_turns(len(swinging))
    parents[len(JOINTS) :] = [owners[tree.parents[node]] for node in swinging]
    places = [*(pivots.get(name, head) for name in JOINTS), *map(tree.place, swinging)]
    return Skeleton(parents, np.array(places), turns, local, joints, geometry.weights)
