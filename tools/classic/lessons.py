"""Make the labelled pictures that the classic tracker is fitted on.

    python -m tools.classic.lessons HEADS PORTRAITS FOLDER

HEADS is what tools.classic.render wrote. PORTRAITS holds NNN-neutral.jpg and NNN-smiling.jpg from
the Face Research Lab London Set. Its people are dealt into four folds, and no picture mixes folds.
"""

import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, fields
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from puppet.mpeg4 import Floats
from puppet.render import offscreen_stage
from puppet.vision.neural import NeuralLocator
from puppet.vision.neural.mesh import feature_points
from puppet.vision.neural.model import fetch_model
from puppet.vision.pose import unpose
from puppet.vision.shape import Image, Shape
from tools.classic.dress import Bust, dressed
from tools.classic.morphs import Morpher, mesh_moves
from tools.classic.rendered import SIDE, Render, load_renders, stage_view
from tools.classic.rooms import room
from tools.classic.sitters import Sitter, read_sitters
from tools.classic.webcam import filmed
from tools.mesher import Mesher

FOLDS = 4
MORPHS_A_FOLD = 10000
HEADS_FOR_MOVES = 30
_ROOMS = 400


@dataclass(frozen=True)
class Lessons:
    """One row for each picture."""

    pictures: Image  # grey
    shapes: Floats
    rests: Floats  # the same person's resting face, unposed


def load_lessons(folder: Path, left_out: int | None = None) -> Lessons:
    """Return them all, or all but one fold's."""
    paths = [path for path in sorted(folder.glob("*.npz")) if path.stem != f"fold-{left_out}"]
    files = [np.load(path) for path in paths]
    return Lessons(*(np.concatenate([file[f.name] for file in files]) for f in fields(Lessons)))


def fold_of(sitters: list[Sitter], fold: int) -> list[Sitter]:
    return sitters[fold::FOLDS]


def _save(busts: Iterable[Bust], path: Path, random: Generator) -> None:
    rooms, pictures, shapes, rests = [room(SIDE, random) for _ in range(_ROOMS)], [], [], []
    for bust in busts:
        behind = np.rot90(rooms[random.integers(_ROOMS)], int(random.integers(4)))
        behind = behind * random.uniform(0.5, 2.5)
        pictures.append(filmed(dressed(bust, behind, random), random))
        shapes.append(feature_points(bust.mesh))
        rests.append(bust.rest)
    np.savez(path, pictures=pictures, shapes=np.array(shapes, "f4"), rests=np.array(rests, "f4"))


def _rendered_bust(render: Render, rest: Shape, random: Generator) -> Bust:
    colours = render.rgba[..., :3] @ random.dirichlet([6, 10, 3]).astype(np.float32)
    cover = render.rgba[..., 3] * np.float32(1 / 255)
    x, y = render.mesh[:, :2].clip(0, SIDE - 1).astype(int).T
    grey = colours / np.maximum(cover, 0.05) / float(np.percentile(colours[y, x], 70) + 1)
    return Bust(grey, cover, render.mesh, rest, hollow=random.random() < 0.65)


def write_rendered(heads: list[Path], path: Path, seed: int) -> None:
    cv2.setNumThreads(1)
    random = np.random.default_rng(seed)
    busts = (
        _rendered_bust(render, unpose(feature_points(head[0].mesh))[1], random)
        for head in map(load_renders, heads)
        for render in head
    )
    _save(busts, path, random)


def write_morphs(sitters: list[Sitter], moves: Floats, path: Path, seed: int) -> None:
    cv2.setNumThreads(1)
    random = np.random.default_rng(seed)
    with offscreen_stage(stage_view()) as stage:
        morpher = Morpher(stage.context, sitters, moves)
        pairs = random.integers(len(sitters), size=(MORPHS_A_FOLD, 2))
        _save((morpher.bust(sitters[a], sitters[b], random) for a, b in pairs), path, random)


def main(rendered: Path, portraits: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    heads = sorted(rendered.glob("head-*.npz"))
    moves = mesh_moves([load_renders(path) for path in heads[:HEADS_FOR_MOVES]])
    sitters = read_sitters(portraits, NeuralLocator(), Mesher(fetch_model()))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = [
            pool.submit(write_morphs, fold_of(sitters, n), moves, folder / f"fold-{n}.npz", n)
            for n in range(FOLDS)
        ]
        jobs += [
            pool.submit(write_rendered, heads[n::2], folder / f"rendered-{n}.npz", FOLDS + n)
            for n in range(2)
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
