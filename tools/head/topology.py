"""Working with quad meshes: subdivision and edge loops."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats
from puppet.rigging.surface import averaging, normalised


def subdivide(quads: Indices, count: int) -> tuple[sparse.csr_array, Indices]:
    """Return Catmull-Clark as a matrix over `count` vertices, and the finer quads.

    The old vertices keep their numbers. A matrix lets shapes and masks be refined alike.
    """
    pairs = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1), axis=-1)
    edges, inverse = np.unique(pairs.reshape(-1, 2), axis=0, return_inverse=True)
    edge_of = inverse.reshape(-1, 4)
    centres, middles = averaging(quads, count), averaging(edges, count)
    face_edges = averaging(edge_of, len(edges))

    rim_edge = np.bincount(edge_of.ravel()) == 1
    pull = sparse.diags_array(np.where(rim_edge, 0, 0.5))
    edge_points = middles + pull @ (normalised(face_edges.T) @ centres - middles)

    valence = np.maximum(np.bincount(edges.ravel(), minlength=count), 1)
    on_rim = np.isin(np.arange(count), edges[rim_edge])
    same = sparse.eye_array(count)
    around = normalised(centres.T) @ centres + 2 * normalised(middles.T) @ middles - 3 * same
    old_points = same + sparse.diags_array(~on_rim / valence) @ around

    middle = count + edge_of
    centre = np.repeat(count + len(edges) + np.arange(len(quads))[:, None], 4, axis=1)
    finer = np.stack([quads, middle, centre, np.roll(middle, 1, axis=1)], axis=-1)
    return sparse.vstack([old_points, edge_points, centres]).tocsr(), finer.reshape(-1, 4)


def coarsened(fine: Indices, needed: NDArray[np.bool_]) -> Indices:
    """Return triangles that use the finer quads' new vertices only where they are needed."""
    corners, middles, centres = (fine.reshape(-1, 4, 4)[..., column] for column in range(3))
    triangles: list[tuple[int | np.integer, ...]] = []
    for quad, between, (centre, *_) in zip(corners, middles, centres, strict=True):
        ring = np.column_stack([quad, between]).ravel()
        ring = ring[np.column_stack([[True] * 4, needed[between]]).ravel()]
        if len(ring) > 5:
            triangles += zip(ring, np.roll(ring, -1), [centre] * len(ring), strict=True)
        else:
            first, *rest = np.roll(ring, -needed[between].argmax() - 1 if len(ring) == 5 else 0)
            triangles += [(first, *pair) for pair in pairwise(rest)]
    return np.array(triangles)


def bowing(fine: Indices, values: Floats) -> Floats:
    """Return how far each old edge's new vertex is from the middle of its ends."""
    corners, middles = (fine.reshape(-1, 4, 4)[..., column] for column in range(2))
    chords = (values[corners] + values[np.roll(corners, -1, axis=1)]) / 2
    result = np.zeros(len(values))
    result[middles] = np.linalg.norm(values[middles] - chords, axis=-1)
    return result


def edge_loop(quads: Indices, start: int, positions: Floats) -> Indices:
    """Return the closed loop that leaves `start` toward +X."""
    neighbours, beside = defaultdict(set), defaultdict(set)
    for quad in quads.tolist():
        for a, b in zip(quad, quad[1:] + quad[:1], strict=True):
            neighbours[a].add(b)
            neighbours[b].add(a)
            beside[frozenset((a, b))].update(quad)
    loop = [start, max(neighbours[start], key=lambda vertex: positions[vertex, 0])]
    while loop[-1] != start:
        (ahead,) = neighbours[loop[-1]] - beside[frozenset(loop[-2:])]
        loop.append(ahead)
    return np.array(loop[:-1])
