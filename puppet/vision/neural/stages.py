"""The mesh network in stages, so that a keyframe need not run all of it.

Two thirds of its time goes on turning pixels into a grid of features, and over half of the
crop is the face's surround. `whole` makes all of that grid, `middle` makes the part that shows
the face, and `points` reads feature points from it.
"""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from puppet.downloads import cache_folder
from puppet.errors import PuppetError
from puppet.formats import FileKind, write_atomically
from puppet.vision.neural.mesh import NAME, SIZE, VERTICES, feature_points
from puppet.vision.neural.model import SHA256
from puppet.vision.neural.network import Network, read_network

CELL = 8  # pixels of the crop to each side of a cell of the grid
TOP, BOTTOM, LEFT, RIGHT = 40, 232, 48, 208  # the middle of the crop
_REVISION = 2  # of this file's rewriting, whose results are kept


class Stages(NamedTuple):
    whole: Network
    middle: Network
    points: Network


def load_stages(bundle: Path) -> Stages:
    """Rewriting takes as long as tracking some seconds, so the result is kept. A zip has a CRC."""
    kept = cache_folder() / f"{NAME}-{SHA256[:8]}-{_REVISION}.zip"
    try:
        contents = [read_network(kept, name) for name in Stages._fields]
    except OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile:
        contents = _rewritten(read_network(bundle, NAME))
        with suppress(OSError, PuppetError):  # a home may be read-only
            _keep(contents, kept)
    return Stages(*map(Network, contents))


def _rewritten(content: bytes) -> list[bytes]:
    from puppet.vision.neural import graph

    whole, mesh = graph.split(graph.read_graph(content), SIZE // CELL)
    middle = graph.for_pictures_of(whole, BOTTOM - TOP, RIGHT - LEFT)
    # The last layer holds most of the weights, and most of its vertices go unused.
    mixing = np.kron(feature_points(np.eye(VERTICES)), np.eye(3)).astype(np.float32)
    points = graph.with_output_mixed(mesh, mixing)
    return [graph.write_graph(graph.with_row_slopes(stage)) for stage in (whole, middle, points)]


def _keep(contents: list[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        write_atomically(path, FileKind.CACHE, overwrite=True, exact_name=True) as draft,
        zipfile.ZipFile(draft, "w") as archive,
    ):
        for name, content in zip(Stages._fields, contents, strict=True):
            archive.writestr(f"{name}.tflite", content)
