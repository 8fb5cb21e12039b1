"""The skin's one UV layout, which every character shares: the face in the middle, unrolled."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import Delaunay

from puppet.avatar.geometry import unit
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.lids import lining
from puppet.rigging.skin import MM
from tools.head.sculpt import Sculpt

SIZE = 1024
_CENTRE = np.array([0, -25, -60]) * MM
_BEHIND = 2.7  # radians from the nose. The layout is torn open here, under the hair
_SPREAD = 1.35  # radians from the nose, beyond which the layout gives the skin less room


@dataclass(frozen=True)
class Atlas:
    uvs: Floats
    _to_texels: sparse.csr_array

    def spread(self, values: Floats) -> Floats:
        """Return a picture of values that are given for each vertex."""
        return (self._to_texels @ values).reshape(SIZE, SIZE, *values.shape[1:]).astype(np.float32)


def make_atlas(plain: Sculpt) -> Atlas:
    skin = plain.skin
    outward = unit(skin.positions - _CENTRE)
    angle = np.arccos(outward[:, 2])
    seen = 0.5 + 0.5 * unit(outward[:, :2]) * (1, -1) * np.tanh(angle / _SPREAD)[:, None]
    hidden = (plain.masks["mouth"] > 0.1) | (angle > _BEHIND)
    for rim in skin.lids.values():
        hidden |= lining(skin, rim.whole)
    # Skin that faces out stays where it is seen. Folds, which would overlap, relax between.
    held = smoothstep(0.15, 0.7, (skin.normals * outward).sum(axis=1)) * ~hidden
    held = np.where(skin.positions[:, 1] < -130 * MM, 1, held * (plain.masks["ears"] < 0.1))
    held[angle > _BEHIND - 0.3] = 100
    stiffness = sparse.diags_array(1 + 0.3 * held) - skin.smoothing
    uvs = spsolve(stiffness.tocsc(), 0.3 * held[:, None] * seen)

    painted = np.flatnonzero(~hidden)
    corners = np.array([(-1, -1), (2, -1), (2, 2), (-1, 2)]) * 9.0
    mesh = Delaunay(np.vstack([uvs[painted], corners]))
    texels = (np.stack(np.meshgrid(*[np.arange(SIZE)] * 2), axis=-1).reshape(-1, 2) + 0.5) / SIZE
    cell = mesh.find_simplex(texels)
    shares = np.einsum("tij,tj->ti", mesh.transform[cell, :2], texels - mesh.transform[cell, 2])
    shares = np.c_[shares, 1 - shares.sum(axis=1)] * (mesh.simplices[cell] < len(painted))
    shares /= shares.sum(axis=1, keepdims=True)
    vertices = painted[mesh.simplices[cell] % len(painted)]
    ends = np.arange(0, shares.size + 1, 3)
    matrix = sparse.csr_array((shares.ravel(), vertices.ravel(), ends), (len(texels), len(uvs)))
    return Atlas(uvs, matrix)
