"""Small facts about triangle meshes."""

import numpy as np
from scipy import sparse

from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...k,...k->...", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-18)[..., None]


def face_normals(positions: Floats, triangles: Indices) -> Floats:
    """Return normals as long as twice each triangle's area."""
    columns = np.ascontiguousarray(positions.T)
    a, b, c = (columns.take(corner, axis=1) for corner in triangles.T)
    (ux, uy, uz), (vx, vy, vz) = b - a, c - a
    return np.stack([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx], axis=1)


def touching(faces: Indices, count: int) -> sparse.csr_array:
    """Return the matrix that adds up, for each vertex, the faces that it belongs to."""
    numbers = np.arange(len(faces)).repeat(faces.shape[1])
    ones = np.ones(faces.size, np.float32)
    return sparse.csr_array((ones, (faces.ravel(), numbers)), shape=(count, len(faces)))


def vertex_normals(positions: Floats, triangles: Indices) -> Floats:
    return unit(touching(triangles, len(positions)) @ face_normals(positions, triangles))


def welded(rows: Floats) -> tuple[Indices, Indices]:
    """Return one vertex of each set with equal rows, and the number of every vertex's set.

    Files split a vertex wherever its texture has a seam, but the skin is whole there.
    """
    keys = np.ascontiguousarray(rows + 0.0)  # adding zero turns -0.0 into 0.0
    keys = keys.view(f"V{keys.shape[1] * keys.itemsize}").ravel()
    _, first, number = np.unique(keys, return_index=True, return_inverse=True)
    return first, number


def turns_between(starts: Floats, ends: Floats) -> Floats:
    """Return the matrices of the least turns that take these unit vectors to those."""
    crossing = ends[:, :, None] * starts[:, None] - starts[:, :, None] * ends[:, None]
    cosines = (starts * ends).sum(axis=1)[:, None, None]
    return np.eye(3) + crossing + crossing @ crossing / np.maximum(1 + cosines, 1e-6)


def sphere_centre(positions: Floats) -> Floats:
    middle = positions.mean(axis=0, dtype=float)
    around = positions - middle
    terms = np.c_[2 * around, np.ones(len(around))]
    return middle + np.linalg.lstsq(terms, (around**2).sum(axis=1))[0][:3]
