"""The scene's tree of nodes, and where each one is."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.geometry import unit
from puppet.avatar.gltf.document import Document, Json, reading, vector
from puppet.avatar.limits import MAX_NODES, within
from puppet.errors import PuppetError
from puppet.mpeg4 import Floats


@dataclass(frozen=True)
class Tree:
    parents: dict[int, int]  # of every node, each after its own parent. A root has -1
    shown: list[int]  # those in the scene
    matrices: Floats  # nodes x 4 x 4, from each node to the world

    def place(self, node: int) -> Floats:
        return self.matrices[node, :3, 3]

    def family(self, *heads: int) -> list[int]:
        """Return these nodes and all below them."""
        found, wanted = {}, set(heads)
        for node, parent in self.parents.items():
            if node in wanted or parent in found:
                found[node] = True
        return list(found)


def read_tree(document: Document) -> Tree:
    nodes = document.json.get("nodes", [])
    matrices = np.empty((within(len(nodes), MAX_NODES, "nodes"), 4, 4))
    children = [[document.index("nodes", c) for c in node.get("children", [])] for node in nodes]
    roots = sorted(set(range(len(nodes))).difference(*children))
    parents, waiting = {}, [(root, -1) for root in roots]
    for node, parent in waiting:
        if node in parents:
            raise PuppetError(f"nodes[{node}] has two parents")
        with reading(f"nodes[{node}]"):
            matrices[node] = (matrices[parent] if parent >= 0 else np.eye(4)) @ _matrix(nodes[node])
        parents[node] = parent
        waiting += [(child, node) for child in children[node]]
    if len(parents) < len(nodes):
        raise PuppetError("some nodes are their own ancestors")
    if document.json.get("scenes"):
        roots = document.item("scenes", document.json.get("scene", 0)).get("nodes", [])
    return Tree(parents, Tree(parents, [], matrices).family(*roots), matrices)


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return vector(node, "matrix", (0,) * 16).reshape(4, 4).T
    *axis, w = unit(vector(node, "rotation", (0, 0, 0, 1)))
    crossing = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * (w * crossing + crossing @ crossing)
    matrix[:3, :3] *= vector(node, "scale", (1, 1, 1))
    matrix[:3, 3] = vector(node, "translation", (0, 0, 0))
    return matrix
