"""Reading an OBJ or PLY file as a rig that does not move yet."""

import io
import logging
import re
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from PIL import Image

from puppet.avatar.geometry import vertex_normals, welded
from puppet.avatar.gltf.document import read_beside
from puppet.avatar.joints import joint_turns
from puppet.avatar.limits import MAX_FILE_BYTES, MAX_PARTS, MAX_TRIANGLES, MAX_VERTICES, within
from puppet.avatar.material import GAMMA, TEXTURE_SIDE, Material, Slot, Texture
from puppet.avatar.rig import Framing, Mesh, Rig, Skeleton, Surface, still_rig
from puppet.errors import PuppetError, cause
from puppet.formats import blamed_on, check_input, naming
from puppet.formats.json_file import MAX_NUMBER
from puppet.formats.picture import decoded, opened
from puppet.mpeg4 import Floats

# It logs a traceback for each texture that is missing, which `_Folder` reports in a line.
logging.getLogger("trimesh").setLevel(logging.CRITICAL)
_MAP_OPTIONS = re.compile(r"^(-\w+(\s+(-?[\d.]+|on|off))+\s+)+")


class _Folder(trimesh.resolvers.FilePathResolver):
    """Hands trimesh the files that a mesh names, if they are its own."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._folder = path.parent
        self.problems: list[str] = []

    def get(self, name: str) -> bytes:
        try:
            # Exporters write the full path that a texture had on their own machine.
            name = _MAP_OPTIONS.sub("", name.strip()).replace("\\", "/")
            content = read_beside(
                self._folder,
                name.rpartition("/")[2] if ":" in name or name.startswith("/") else name,
            )
            if not name.lower().endswith(".mtl"):
                opened(content)
        except PuppetError as error:
            self.problems.append(f"show all its colours: {error}")
            raise
        return content


def read_mesh_file(path: Path) -> tuple[Rig, list[str]]:
    """Return the mesh, and what it cannot show."""
    size, folder = check_input(path), _Folder(path)
    with blamed_on(path), naming(path):
        within(size, MAX_FILE_BYTES, "bytes")
        content = io.BytesIO(path.read_bytes())
        try:
            with warnings.catch_warnings(action="ignore"):
                scene = trimesh.load_scene(content, path.suffix[1:].lower(), folder, process=False)
        except Exception as error:  # trimesh raises whatever its parsers meet
            raise PuppetError(f"the mesh cannot be read: {cause(error)[:120]}") from error
        pieces = [
            g for g in scene.geometry.values() if isinstance(g, trimesh.Trimesh) and len(g.faces)
        ]
        if not pieces:
            raise PuppetError("it has no triangles. A point cloud must be meshed first")
        within(len(pieces), MAX_PARTS, "parts")
        within(sum(len(piece.vertices) for piece in pieces), MAX_VERTICES, "vertices")
        within(sum(len(piece.faces) for piece in pieces), MAX_TRIANGLES, "triangles")
        return _joined(pieces), folder.problems


def _joined(pieces: list[trimesh.Trimesh]) -> Rig:
    meshes, surfaces, count = [], [], 0
    textures: dict[int, Texture] = {}
    for piece in pieces:
        positions, triangles = np.array(piece.vertices), np.array(piece.faces)
        linked = 0 <= triangles.min() <= triangles.max() < len(positions)
        if not linked or not (abs(positions) < MAX_NUMBER).all():
            raise PuppetError("the mesh is damaged: a vertex is missing, or is not a finite number")
        uvs, colours, material = _look(piece.visual, len(positions), textures)
        meshes.append(Mesh(positions, positions, uvs, colours, np.ones((len(positions), 2))))
        surfaces.append(Surface(triangles + count, material))
        count += len(positions)
    mesh = Mesh.joined(meshes, np.float64)
    first, twin = welded(mesh.positions)
    whole = twin[np.vstack([surface.triangles for surface in surfaces])]
    mesh = replace(mesh, normals=vertex_normals(mesh.positions[first], whole)[twin])
    parents, turns, local = joint_turns()
    carried = np.zeros((count, 4), int), np.tile((1.0, 0, 0, 0), (count, 1))
    skeleton = Skeleton(parents, np.zeros((len(parents), 3)), turns, local, *carried)
    return still_rig(mesh, tuple(surfaces), skeleton, Framing((0, 0, 0), -1, 1, 0.5))


def _look(visual: Any, count: int, textures: dict[int, Texture]) -> tuple[Floats, Floats, Material]:
    uvs, colours = np.zeros((count, 2)), np.ones((count, 4))
    if visual.kind in ("vertex", "face"):
        colours[:, :3] = (visual.vertex_colors[:, :3] / 255) ** GAMMA
    if visual.kind != "texture":
        return uvs, colours, Material(roughness=0.7)
    if np.shape(visual.uv) == uvs.shape:
        uvs = np.nan_to_num(visual.uv) * (1, -1) + (0, 1)
    picture: Image.Image | None = getattr(visual.material, "image", None)
    if picture is None or picture.format is None:  # trimesh makes one up where there is none
        red, green, blue = ((visual.material.main_color[:3] / 255) ** GAMMA).tolist()
        return uvs, colours, Material(colour=(red, green, blue, 1), roughness=0.7)
    if id(picture) not in textures:
        textures[id(picture)] = Texture(np.asarray(decoded(picture, TEXTURE_SIDE)))
    return uvs, colours, Material(textures={Slot.COLOUR: textures[id(picture)]}, roughness=0.7)
