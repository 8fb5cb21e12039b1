"""The part of the picture that a figure can reach, so that the rest costs nothing to smooth."""

from itertools import product

import numpy as np

from puppet.avatar import Figure, Rig
from puppet.mpeg4 import Floats
from puppet.render.camera import Camera

_CORNERS = np.array(list(product((0, 1), repeat=3)))
EVERYWHERE: Floats = np.array([(-1.0, -1.0), (1.0, 1.0)])


class Bounds:
    """A skinned vertex lies between the places that its joints would each take it to."""

    def __init__(self, rig: Rig) -> None:
        joints, held = rig.skeleton.joints.astype(np.intp), rig.skeleton.weights > 0
        places = rig.mesh.positions[np.nonzero(held)[0]]
        self._joints, numbers = np.unique(joints[held], return_inverse=True)
        self._least = np.full((len(self._joints), 3), np.inf)
        self._most = -self._least
        np.minimum.at(self._least, numbers, places)
        np.maximum.at(self._most, numbers, places)
        self._outline = max((s.material.toon.outline_width for s in rig.surfaces), default=0)

    def of(self, figure: Figure, camera: Camera) -> Floats:
        """Return the least and the most X and Y, which run from -1 to 1 across the picture."""
        margin = abs(figure.offsets).max(initial=0) + self._outline * max(camera.picture_height, 1)
        boxes = np.where(_CORNERS, self._most[:, None] + margin, self._least[:, None] - margin)
        matrices = figure.joints[self._joints]
        posed = (boxes @ matrices[..., :3].swapaxes(1, 2) + matrices[:, None, :, 3]).reshape(-1, 3)
        x, y, _, w = camera.view_projection @ np.c_[posed, np.ones(len(posed))].T
        if not (len(w) and w.min() > 1e-6):
            return EVERYWHERE
        flat = np.c_[x / w, y / w]
        return np.array([flat.min(axis=0), flat.max(axis=0)]).clip(-1, 1)
