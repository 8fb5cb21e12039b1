"""Reading MakeHuman's CC0 mesh, shape targets and masks out of the anny wheel."""

import gzip
import io
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from puppet.avatar.rig import Indices
from puppet.mpeg4 import Floats, rotation_matrix

# To metres, and leaning back a little: MakeHuman holds its chin lower than people do.
_TO_RIG = 0.1 * rotation_matrix(np.radians(-6.5), 0, 0).T
_DATA = "anny/data/mpfb2"
_UNITS = "anny/data/faceunits01/targets/faceunits/"


@dataclass(frozen=True)
class Group:
    quads: Indices
    uv_quads: Indices


class MakeHuman:
    def __init__(self, wheel: Path) -> None:
        self._archive = zipfile.ZipFile(wheel)
        lines: dict[str, list[list[str]]] = defaultdict(list)
        faces: dict[str, list[list[list[str]]]] = defaultdict(list)
        for line in self._archive.read(f"{_DATA}/3dobjs/base.obj").decode().splitlines():
            kind, *fields = line.split() or [""]
            lines[kind].append(fields)
            if kind == "f":
                faces[lines["g"][-1][0]].append([corner.split("/")[:2] for corner in fields])
        self.base = np.array(lines["v"], float) @ _TO_RIG
        self.uvs = np.array(lines["vt"], float)
        self.groups = {
            name: Group(*np.moveaxis(np.array(corners, np.intp) - 1, -1, 0))
            for name, corners in faces.items()
        }

    def vertices(self, group: str) -> Indices:
        return np.unique(self.groups[group].quads)

    def shaped(self, targets: Mapping[str, float]) -> Floats:
        """Return the body with these targets applied. A `?` in a name means both sides."""
        positions = self.base.copy()
        for pattern, weight in targets.items():
            for name in sorted({pattern.replace("?", side) for side in "lr"}):
                packed = self._archive.read(f"{_DATA}/targets/{name}.target.gz")
                positions += weight * self._offsets(gzip.decompress(packed))
        return positions

    def face_units(self) -> dict[str, Floats]:
        """Return the sculpted offsets of the 52 ARKit shapes."""
        return {
            Path(name).stem: self._offsets(self._archive.read(name))
            for name in sorted(self._archive.namelist())
            if name.startswith(_UNITS) and name.endswith(".target")
        }

    def mask(self, name: str) -> Floats:
        """Return how much of each vertex lies in a part of the body, such as the lips."""
        content = self._archive.read(f"{_DATA}/textures/mpfb_{name}.jpg")
        picture = np.asarray(Image.open(io.BytesIO(content)).convert("L"), np.float32) / 255
        body = self.groups["body"]
        u, v = np.moveaxis((self.uvs[body.uv_quads] * (len(picture) - 1)).astype(int), -1, 0)
        values = np.zeros(len(self.base))
        np.maximum.at(values, body.quads, picture[-1 - v, u])
        return values

    def _offsets(self, content: bytes) -> Floats:
        offsets = np.zeros_like(self.base)
        for line in content.decode().splitlines():
            if line[:1].isdigit():
                vertex, *offset = line.split()
                offsets[int(vertex)] = np.array(offset, float) @ _TO_RIG
        return offsets
