"""Joining a head's parts into one rig."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from puppet.avatar.geometry import vertex_normals
from puppet.avatar.joints import JOINTS
from puppet.avatar.rig import Basis, Framing, Mesh, Rig, Surface
from puppet.avatar.spans import SpanDrive
from puppet.mpeg4 import INDEX, Floats, channel_units, fapu_distances
from puppet.rigging.joints import make_skeleton
from puppet.rigging.part import Part

_NEGLIGIBLE = 0.004  # of the feature point's own move


def assemble(parts: list[Part], pivots: dict[str, Floats], crown: float) -> Rig:
    """Parts that share a material are drawn together, in the order of the first of them."""
    counts = [len(part.positions) for part in parts]
    placed = list(zip(parts, np.cumsum([0, *counts[:-1]]), strict=True))
    named = {name: v + start for part, start in placed for name, v in part.points.items()}
    triangles = np.vstack([part.triangles + start for part, start in placed])
    used = np.union1d(triangles, list(named.values()))

    def joined(values: Iterable[Floats | float], *row: int) -> Floats:
        each = [np.broadcast_to(v, (n, *row)) for v, n in zip(values, counts, strict=True)]
        return np.concatenate(each, dtype=np.float32)[used]

    normals = (
        vertex_normals(p.positions, p.triangles) if p.normals is None else p.normals for p in parts
    )
    mesh = Mesh(
        joined((part.positions for part in parts), 3),
        joined(normals, 3),
        joined((part.uvs for part in parts), 2),
        np.c_[joined((part.colours for part in parts), 3), joined(p.opacity for p in parts)],
        joined((part.light for part in parts), 2),
    )
    surfaces = []
    for material in {id(part.material): part.material for part in parts}.values():
        own = [part.triangles + start for part, start in placed if part.material is material]
        surfaces.append(Surface(np.searchsorted(used, np.vstack(own)), material))
    point_vertices = {name: int(np.searchsorted(used, vertex)) for name, vertex in named.items()}
    points = {name: mesh.positions[v] for name, v in point_vertices.items()}
    points |= {"7.1": pivots["head"]}

    targets = sorted({target for part in parts for target in part.moves})
    channels = np.array([INDEX[name] for name, _, _ in targets])
    distances = fapu_distances(points)
    columns = []
    for target, unit in zip(targets, channel_units(distances)[channels], strict=True):
        offsets = joined((part.moves.get(target, 0.0) for part in parts), 3)
        offsets[abs(offsets) < _NEGLIGIBLE * min(float(abs(offsets).max()), 1)] = 0
        columns.append(sparse.csc_array(offsets.reshape(-1, 1) * np.float32(unit)))

    weights = [joined(part.joints.get(name, 0.0) for part in parts) for name in JOINTS]
    x, y, z = ((points["3.5"] + points["3.6"]) / 2).tolist()
    return Rig(
        mesh,
        tuple(surfaces),
        Basis.of(sparse.hstack(columns)),
        SpanDrive(channels, np.array([target[1:] for target in targets])),
        make_skeleton(pivots, np.column_stack(weights)),
        Framing((x, y, z), float(points["2.1"][1]), crown, distances["ES"]),
        points,
        point_vertices,
    )
