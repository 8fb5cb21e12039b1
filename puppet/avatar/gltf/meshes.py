"""glTF's meshes, posed as their nodes rest and joined into one."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puppet.avatar.geometry import unit, vertex_normals
from puppet.avatar.gltf.accessors import read_accessor
from puppet.avatar.gltf.document import Document, Json, reading, vector
from puppet.avatar.gltf.materials import surface_of
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.limits import MAX_MORPHS, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, within
from puppet.avatar.rig import Indices, Mesh, offset_rows
from puppet.avatar.shapes.names import role_of
from puppet.errors import PuppetError
from puppet.mpeg4 import Floats

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_UNMOVED = 1e-3  # of a morph's largest move. Exporters leave specks of rounding everywhere


@dataclass(frozen=True)
class Morph:
    node: int
    index: int
    name: str


@dataclass(frozen=True)
class Geometry:
    mesh: Mesh
    nodes: Indices  # vertices x 4, that carry each vertex
    weights: Floats
    parts: list[tuple[Indices, int | None]]  # triangles, and their material
    morphs: list[Morph]
    offsets: sparse.csc_array  # a column for each morph

    @property
    def morphing(self) -> Indices:
        return np.unique(self.offsets.indices // 3)


@dataclass(frozen=True)
class _Block:
    mesh: Mesh
    nodes: Indices
    weights: Floats
    parts: list[tuple[Indices, int | None]]
    moves: dict[Morph, tuple[Indices, Floats]]


def read_geometry(document: Document, tree: Tree) -> Geometry:
    plan = _plan(document, tree)
    blocks = []
    for node, primitives in plan:
        with reading(f"meshes[{document.item('nodes', node)['mesh']}]"):
            blocks.append(_block(document, tree, node, primitives))
    if not any(len(triangles) for block in blocks for triangles, _ in block.parts):
        raise PuppetError("it has no triangles to draw")

    *starts, count = np.cumsum([0, *(len(block.weights) for block in blocks)])
    placed = list(zip(blocks, starts, strict=True))
    columns = {
        morph: n for n, morph in enumerate(dict.fromkeys(m for b in blocks for m in b.moves))
    }
    entries = [
        (moves.ravel(), offset_rows(moved + start), np.full(moves.size, columns[morph]))
        for block, start in placed
        for morph, (moved, moves) in block.moves.items()
    ]
    values, *where = map(np.concatenate, zip(*entries, (np.zeros(0, int),) * 3, strict=True))
    return Geometry(
        Mesh.joined([block.mesh for block in blocks], np.float32),
        np.vstack([block.nodes for block in blocks]),
        np.vstack([block.weights for block in blocks]),
        [
            (corners + start, look)
            for b, start in placed
            for corners, look in b.parts
            if len(corners)
        ],
        list(columns),
        sparse.csc_array((values, where), (3 * count, len(columns)), dtype=np.float32),
    )


def _plan(document: Document, tree: Tree) -> list[tuple[int, list[Json]]]:
    """Group the primitives that share their vertices, and check the totals before any is read."""
    plan = []
    parts = vertices = triangles = morphs = 0
    for node in tree.shown:
        if (mesh := document.item("nodes", node).get("mesh")) is None:
            continue
        groups: dict[str, list[Json]] = {}
        for primitive in document.item("meshes", mesh)["primitives"]:
            parts = within(parts + 1, MAX_PARTS, "parts")
            attributes, targets = primitive["attributes"], primitive.get("targets", [])
            if "POSITION" in attributes and primitive.get("mode", _TRIANGLES) >= _TRIANGLES:
                group = groups.setdefault(json.dumps([attributes, targets]), [])
                if not group:
                    vertices += document.item("accessors", attributes["POSITION"])["count"]
                group.append(primitive)
                corners = document.item(
                    "accessors", primitive.get("indices", attributes["POSITION"])
                )
                triangles += corners["count"] // (
                    1 if primitive.get("mode") in (_STRIP, _FAN) else 3
                )
        morphs += max((len(group[0].get("targets", [])) for group in groups.values()), default=0)
        plan += [(node, group) for group in groups.values()]
    within(vertices, MAX_VERTICES, "vertices")
    within(triangles, MAX_TRIANGLES, "triangles")
    within(morphs, MAX_MORPHS, "morph targets")
    return plan


def _block(document: Document, tree: Tree, node: int, primitives: list[Json]) -> _Block:
    attributes = primitives[0]["attributes"]
    positions = read_accessor(document, attributes["POSITION"], (3,)).astype(float)
    count = len(positions)

    def attribute(name: str, default: tuple[float, ...], *widths: int) -> NDArray[Any]:
        values = np.tile(np.array(default, np.float32), (count, 1))
        if attributes.get(name, -1) != -1:
            given = read_accessor(document, attributes[name], widths or (len(default),), count)
            values[:, : given.shape[1]] = given
        return values

    nodes, weights, matrices = _carriers(
        document, tree, node, attribute("JOINTS_0", (0,) * 4), attribute("WEIGHTS_0", (0,) * 4)
    )
    linear = matrices[:, :3, :3]
    positions = np.einsum("vij,vj->vi", linear, positions) + matrices[:, :3, 3]
    moves: dict[Morph, tuple[Indices, Floats]] = {}
    for morph, target, resting in _targets(document, node, primitives[0]):
        offsets = read_accessor(document, target, (3,), count).astype(np.float32)
        sizes = np.einsum("vk,vk->v", offsets, offsets)
        moved = np.flatnonzero(sizes > _UNMOVED**2 * sizes.max(initial=0))
        moves[morph] = moved, np.einsum("vij,vj->vi", linear[moved], offsets[moved])
        if role_of(morph.name) is None:  # one that is driven rests at zero, or lips could not shut
            positions[moved] += resting * moves[morph][1]

    # A mirrored node turns its triangles inside out.
    facing = -1 if np.linalg.det(linear[:1]).sum() < 0 else 1
    parts = [(_triangles(document, p, count)[:, ::facing], p.get("material")) for p in primitives]
    cofactors = np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
    normals = unit(facing * np.einsum("vij,vj->vi", cofactors, attribute("NORMAL", (0, 0, 0))))
    if (missing := ~normals.any(axis=1)).any():
        normals[missing] = vertex_normals(positions, np.vstack([t for t, _ in parts]))[missing]
    uvs, colours = (
        attribute(_uv_set(document, primitives[0]), (0, 0)),
        attribute("COLOR_0", (1, 1, 1, 1), 3, 4),
    )
    return _Block(
        Mesh(positions, normals, uvs, colours, np.ones((count, 2))), nodes, weights, parts, moves
    )


def _carriers(
    document: Document, tree: Tree, node: int, joints: Floats, weights: Floats
) -> tuple[Indices, Floats, Floats]:
    """Return the nodes that carry each vertex, their shares, and its matrix at rest."""
    given, count, weights = document.item("nodes", node), len(weights), weights.clip(0)
    if "skin" not in given or not weights.any():
        whole = np.tile((1.0, 0, 0, 0), (count, 1))
        return np.full((count, 4), node), whole, np.broadcast_to(tree.matrices[node], (count, 4, 4))
    skin = document.item("skins", given["skin"])
    document.spend(16 * len(skin["joints"]))
    nodes = np.array([document.index("nodes", joint) for joint in skin["joints"]], int)
    matrices = tree.matrices[nodes]
    if "inverseBindMatrices" in skin:
        binds = read_accessor(document, skin["inverseBindMatrices"], (16,))[: len(nodes)]
        matrices = matrices @ binds.reshape(len(nodes), 4, 4).swapaxes(1, 2)
    chosen = np.where(weights > 0, joints, 0).astype(int)
    if chosen.min() < 0 or chosen.max() >= len(nodes):
        raise PuppetError("a vertex is tied to a joint that its skin lacks")
    weights[:, 0] += ~weights.any(axis=1)
    weights /= weights.sum(axis=1, keepdims=True)
    blended = sum(weights[:, n, None, None] * matrices[chosen[:, n]] for n in range(4))
    return nodes[chosen], weights, np.asarray(blended)


def _targets(document: Document, node: int, primitive: Json) -> list[tuple[Morph, int, float]]:
    """Return each morph, the accessor of its offsets, and its weight at rest."""
    given = document.item("nodes", node)
    mesh, targets = document.item("meshes", given["mesh"]), primitive.get("targets", [])
    extras = [owner.get("extras") for owner in (mesh, *mesh["primitives"])]
    names: list[str] = next(
        (e["targetNames"] for e in extras if isinstance(e, dict) and "targetNames" in e), []
    )
    owner = given if "weights" in given else mesh
    resting = vector(owner, "weights", (0,) * len(owner.get("weights", []))).tolist()
    return [
        (
            Morph(node, n, str(names[n]) if n < len(names) else ""),
            target["POSITION"],
            sum(resting[n : n + 1]),
        )
        for n, target in enumerate(targets)
        if target.get("POSITION", -1) != -1  # early VRM exporters write -1 for none
    ]


def _uv_set(document: Document, primitive: Json) -> str:
    material = document.item("materials", primitive["material"]) if "material" in primitive else {}
    return f"TEXCOORD_{surface_of(material).get('baseColorTexture', {}).get('texCoord', 0)}"


def _triangles(document: Document, primitive: Json, count: int) -> Indices:
    corners = np.arange(count)
    if "indices" in primitive:
        corners = read_accessor(document, primitive["indices"], (1,))[:, 0].astype(int)
    if len(corners) and not 0 <= corners.min() <= corners.max() < count:
        raise PuppetError("a triangle uses a vertex that does not exist")
    n, mode = np.arange(len(corners) - 2), primitive.get("mode", _TRIANGLES)
    if mode == _STRIP:
        return corners[np.column_stack([n, n + 1 + n % 2, n + 2 - n % 2])]
    if mode == _FAN:
        return corners[np.column_stack([n + 1, n + 2, 0 * n])]
    return corners[: len(corners) // 3 * 3].reshape(-1, 3)
