"""Measuring and smoothing along a mesh's surface."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from puppet.avatar.geometry import touching
from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats


def neighbours(triangles: Indices, count: int) -> sparse.csr_array:
    starts, ends = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    joined = sparse.csr_array((np.ones(len(starts)), (starts, ends)), shape=(count, count))
    return joined + joined.T


def with_lengths(joined: sparse.csr_array, positions: Floats) -> sparse.csr_array:
    counts, squares = np.diff(joined.indptr), np.zeros(joined.nnz)
    for along in np.ascontiguousarray(positions.T):
        squares += (along.repeat(counts) - along[joined.indices]) ** 2
    return sparse.csr_array((np.sqrt(squares) + 1e-9, joined.indices, joined.indptr), joined.shape)


def edge_lengths(positions: Floats, triangles: Indices) -> sparse.csr_array:
    """Return the graph that surface distance is measured over.

    It joins each vertex to its neighbours' neighbours too, or zones would take the grid's shape.
    """
    joined = neighbours(triangles, len(positions))
    return with_lengths(joined @ joined, positions)


def surface_distance(edges: sparse.csr_array, sources: Indices | int, limit: float) -> Floats:
    """Measure along the skin: through the air, one lip's zone would drag the other lip."""
    return np.minimum(dijkstra(edges, indices=sources, min_only=True, limit=limit), limit)


def nearest_source(
    edges: sparse.csr_array, sources: Indices, limit: float
) -> tuple[Floats, Indices]:
    """Return each vertex's distance and source. Past the limit they are infinite and negative."""
    distances, _, nearest = dijkstra(
        edges, indices=sources, min_only=True, limit=limit, return_predecessors=True
    )
    return distances, nearest


def raised_cosine(distance: Floats, radius: float | Floats) -> Floats:
    return (1 + np.cos(np.pi * np.clip(distance / radius, 0, 1))) / 2


def normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to add up to 1."""
    return sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-9)) @ matrix


def averaging(groups: Indices, count: int) -> sparse.csr_array:
    """Return the matrix whose rows average each group of vertices."""
    return normalised(touching(groups, count).T.tocsr().astype(float))


def smoothing(faces: Indices, count: int) -> sparse.csr_array:
    """Return the matrix that averages each vertex with those around it."""
    centres = averaging(faces, count)
    return normalised(centres.T) @ centres


def smoothed(values: Floats, faces: Indices, passes: int) -> Floats:
    matrix = smoothing(faces, len(values))
    for _ in range(passes):
        values = matrix @ values
    return values
