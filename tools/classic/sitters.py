"""Portraits made ready to be turned and moved: a grey cut-out, and a mesh that reaches past it."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture

from puppet.mpeg4 import Floats
from puppet.vision.crop import whole_picture
from puppet.vision.neural import NeuralLocator
from puppet.vision.neural.mesh import square_round
from puppet.vision.pose import repose
from puppet.vision.shape import Image
from tools.classic.contours import OVAL, filled, softened, unposed_mesh
from tools.mesher import Mesher

SIDE = 400  # at which a face is a little larger than it will be drawn
# Rings round the face, for hair, ears and neck: their size, and how much further back they lie.
_RINGS = ((1.12, 0.16), (1.35, 0.3), (2.1, 0.36))
_CHEEKS = [50, 280, 101, 330, 151]


@dataclass(frozen=True)
class Photo:
    rgb: Image
    mesh: Floats  # the teacher's, in pixels
    cutout: Floats  # brightness against the skin's, and how much of each pixel is the person
    face: Floats  # the mesh unposed, and then its rings
    uvs: Floats


@dataclass(frozen=True)
class Sitter:
    name: str
    neutral: Photo
    smiling: Photo


def read_sitters(folder: Path, locator: NeuralLocator, teacher: Mesher) -> list[Sitter]:
    names = sorted(path.name.split("-")[0] for path in folder.glob("*-neutral.jpg"))
    return [
        Sitter(
            name,
            _photo(folder / f"{name}-neutral.jpg", locator, teacher),
            _photo(folder / f"{name}-smiling.jpg", locator, teacher),
        )
        for name in names
    ]


def _photo(path: Path, locator: NeuralLocator, teacher: Mesher) -> Photo:
    picture = Picture.open(path).convert("RGB")
    large, rgb = (
        np.asarray(picture.resize((n, n), Picture.Resampling.LANCZOS)) for n in (2 * SIDE, SIDE)
    )
    shape = locator.find(large, whole_picture(large))
    if shape is None or (mesh := teacher.mesh(large, square_round(shape))) is None:
        raise ValueError(f"{path}: no face")
    mesh = mesh / 2 - (0.25, 0.25, 0)
    pose, face = unposed_mesh(mesh)
    centre = face[OVAL].mean(axis=0)
    rings = [
        centre + (face[OVAL] - centre) * (size, size, 0.6) - (0, 0, back) for size, back in _RINGS
    ]
    face = np.vstack([face, *rings])
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    x, y = mesh[_CHEEKS, :2].astype(int).T
    cutout = np.dstack([grey / softened(grey, 3)[y, x].mean(), _person(rgb, mesh)])
    return Photo(rgb, mesh, cutout, face, (repose(pose, face)[:, :2] + 0.5) / SIDE)


def _person(rgb: Image, mesh: Floats) -> Floats:
    """The sitters wear white before a plain, pale wall."""
    wall = np.median(np.hstack([rgb[:, :8], rgb[:, -8:]]), axis=1, keepdims=True)
    unlike = np.maximum((wall - rgb).max(axis=2) / 45, np.ptp(rgb, axis=2) / 30).astype(np.float32)
    inside = filled(unlike, mesh[OVAL] * 0.97 + mesh[OVAL].mean(axis=0) * 0.03, 1)
    return np.maximum(softened((3 * unlike - 2).clip(0, 1), 0.8), inside)
