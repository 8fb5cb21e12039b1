"""Reading VRM 1.0's spring bones."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.gltf.document import Document, Json, extension, number, vector
from puppet.avatar.gltf.humanoid import Bones
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.joints import JOINTS
from puppet.avatar.limits import MAX_COLLIDERS, within
from puppet.avatar.rig import MAX_JOINTS, Colliders, Indices, Skeleton, Springs
from puppet.mpeg4 import Floats

MAX_SWINGING = MAX_JOINTS - len(JOINTS)
_LAST_BONE = 0.07  # metres, for the bone at the end of a VRM 0.x chain
_ORIGIN = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Link:
    settings: Json
    tail: Floats
    colliders: set[int]


def read_links(document: Document, tree: Tree, bones: Bones) -> dict[int, Link]:
    """Return the nodes that swing: those on the head first, and each after its parent."""
    given = extension(document.json, "VRMC_springBone") or {}
    within(len(given.get("colliders", [])), MAX_COLLIDERS, "colliders")
    known = dict(enumerate(group["colliders"] for group in given.get("colliderGroups", [])))
    links = {}
    for spring in given.get("springs", []):
        # Editors leave behind the numbers of groups that were deleted.
        groups = [known[n] for n in spring.get("colliderGroups", []) if n in known]
        document.spend(30 * sum(map(len, groups)))
        colliders = set().union(*groups)
        for joint, after in zip(spring["joints"], spring["joints"][1:], strict=False):
            head = tree.place(node := document.index("nodes", joint["node"]))
            if after["node"] is None:
                tail = head + _LAST_BONE * unit(head - tree.place(tree.parents[node]))
            else:
                tail = tree.place(document.index("nodes", after["node"]))
            if (tail != head).any() and node not in bones.values():
                links[node] = Link(joint, tail, colliders)
    above_head, node = set(), bones.get("head", -1)
    while node >= 0:
        above_head.add(node := tree.parents[node])
    on_head = tree.family(bones["head"]) if "head" in bones else []
    return {n: links[n] for n in (*on_head, *tree.parents) if n in links and n not in above_head}


def make_springs(
    document: Document,
    tree: Tree,
    links: list[Link],
    owners: Indices,
    skeleton: Skeleton,
    backward: bool,
) -> Springs:
    capsules = []
    for collider in (extension(document.json, "VRMC_springBone") or {}).get("colliders", []):
        shape = collider["shape"].get("capsule") or collider["shape"]["sphere"]
        matrix, start = (
            tree.matrices[node := document.index("nodes", collider["node"])],
            vector(shape, "offset", _ORIGIN),
        )
        end = vector(shape, "tail", tuple(start))
        capsules.append(
            [
                owners[node],
                number(shape, "radius", 0),
                *(matrix @ (*start, 1))[:3],
                *(matrix @ (*end, 1))[:3],
            ]
        )
    table = np.reshape(capsules, (-1, 8))

    def setting(key: str, default: float) -> Floats:
        return np.array([number(link.settings, key, default) for link in links])

    joints = len(JOINTS) + np.arange(len(links))
    depths = np.zeros(len(skeleton.parents), int)
    for joint in joints:
        depths[joint] = depths[skeleton.parents[joint]] + 1
    down = np.array([vector(link.settings, "gravityDir", (0, -1, 0)) for link in links])
    meets = np.array([np.isin(range(len(table)), list(link.colliders)) for link in links])
    return Springs(
        joints,
        tuple(np.flatnonzero(depths[joints] == depth) for depth in range(1, depths.max() + 1)),
        np.array([link.tail for link in links]),
        setting("stiffness", 1),
        setting("dragForce", 0.5).clip(0, 1),
        down * ((-1, 1, -1) if backward else 1) * setting("gravityPower", 0)[:, None],
        (setting("hitRadius", 0)[:, None] + table[:, 1]) * meets,
        Colliders(table[:, 0].astype(int), table[:, 2:5], table[:, 5:]),
    )
