"""All 478 of Face Mesh's points, from the network as it is published."""

from pathlib import Path

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut, into_picture
from puppet.vision.neural.mesh import NAME, SIZE, crop_round
from puppet.vision.neural.network import Network, read_network
from puppet.vision.shape import Image


class Mesher:
    def __init__(self, bundle: Path) -> None:
        self._network = Network(read_network(bundle, NAME))

    def mesh(self, rgb: Image, face: Square) -> Floats | None:
        """Return the mesh in picture pixels, or None if that square holds no face."""
        crop = crop_round(face)
        self._network.input()[:] = cut(rgb, crop, SIZE) / np.float32(255)
        vertices, presence_logit, _ = self._network.run()
        if presence_logit.item() < 0:
            return None
        return into_picture(vertices.reshape(-1, 3), crop, SIZE)
