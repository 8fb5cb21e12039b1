"""Where a model's head is."""

import numpy as np

from puppet.avatar.gltf.humanoid import Bones, carried_by
from puppet.avatar.gltf.meshes import Geometry
from puppet.avatar.gltf.nodes import Tree
from puppet.avatar.rig import Framing

_EYES_APART, _EYES_ABOVE_CHIN = 0.26, 0.46  # in heights of the head
_TALLEST, _WIDEST = 1.8, 1.2  # a head's height over its width, and its width over its height


def find_framing(geometry: Geometry, tree: Tree, bones: Bones) -> Framing:
    positions, corners = geometry.mesh.positions.astype(float), [c for c, _ in geometry.parts]
    drawn = np.isin(np.arange(len(positions)), np.vstack(corners))
    head, floor, pivot = positions[drawn], -np.inf, None
    if "head" in bones and (own := drawn & (carried_by(geometry, tree, bones["head"]) > 0.5)).any():
        head, pivot = positions[own], tree.place(bones["head"])
        floor = pivot[1] - 0.25 * max(head[:, 1].max() - pivot[1], 0)  # long hair hangs lower
    elif geometry.offsets.nnz:
        floor = np.percentile(positions[geometry.morphing, 1], 1)
    head = head[head[:, 1] >= min(floor, head[:, 1].max())]
    (left, chin, _), (right, crown, front) = head.min(axis=0), head.max(axis=0)
    middle, width = (left + right) / 2, right - left
    if pivot is not None and left < pivot[0] < right:
        # A ponytail on one side, or a rabbit's ears, may leave the picture.
        middle, width = pivot[0], 2 * min(pivot[0] - left, right - pivot[0])
        crown = min(crown, chin + _TALLEST * width)
    height = max(crown - chin, width / _WIDEST, 1e-6)
    chin, crown = (chin + crown - height) / 2, (chin + crown + height) / 2
    eyes = (middle, chin + _EYES_ABOVE_CHIN * height, front - 0.1 * height)
    return Framing(eyes, chin, crown, _EYES_APART * height)
