"""Score the classic tracker on portraits of people who were left out of its training.

    python -m tools.classic.folds score_tracking.py PORTRAITS MODELS

MODELS holds 0.npz to 3.npz, each from tools.classic.train with that number for --without.
"""

import csv
import runpy
import sys
from collections import defaultdict
from collections.abc import Iterator
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image as Picture

from puppet.mpeg4 import Floats
from puppet.vision import learned
from puppet.vision.classic import ClassicLocator
from puppet.vision.expression.front import front_view
from puppet.vision.expression.relax import relax
from puppet.vision.neural import NeuralLocator
from puppet.vision.pose import unpose
from puppet.vision.shape import ROW, Image, Shape, part_rows
from puppet.vision.soloist import Soloist
from tools.classic.lessons import FOLDS
from tools.classic.variants import CHANGES, STAGES

_LIPS = part_rows("lips")


def _points(locator: Any, rgb: Image) -> Shape:
    shape = Soloist(locator).update(rgb, 0)
    return np.full((len(ROW), 3), np.nan) if shape is None else shape


def _errors(scorer: dict[str, Any], photo: Path) -> Iterator[tuple[str, float]]:
    lines = photo.with_suffix(".tem").read_text().splitlines()
    truth = np.loadtxt(lines[1 : int(lines[0]) + 1])[scorer["TEMPLATE_INDEX"]]
    rgb, scored = np.asarray(Picture.open(photo)), [ROW[name] for name in scorer["POINTS"]]

    def error(locator: ClassicLocator, rgb: Image, truth: Floats) -> float:
        return scorer["error"](_points(locator, rgb)[scored, :2], truth)

    for name, kind in STAGES.items():
        yield name, error(kind(), rgb, truth)
    for name, change in CHANGES.items():
        yield name, error(ClassicLocator(), *change(rgb, truth))


def _smile_distances(photo: Path) -> Iterator[tuple[str, float]]:
    """Yield how far the smiling mouth's shape is from the neutral one's, in % of a span."""
    pair = (photo, photo.with_name(photo.name.replace("neutral", "smiling")))
    for name, locator in (("classic", ClassicLocator()), ("neural", NeuralLocator())):
        neutral, smiling = (
            front_view(*unpose(_points(locator, np.asarray(Picture.open(path))))) for path in pair
        )
        for state, face in (("smiling", smiling), ("corrected", relax(smiling, False)[0])):
            apart = (face - neutral)[_LIPS, :2]
            yield f"{name} mouth, {state}", 100 * np.hypot(*(apart - apart.mean(axis=0)).T).mean()


def _score_fold(
    scorer_path: str, groups: dict[Path, str], model: Path
) -> list[tuple[str, dict[str, float]]]:
    learned.PATH = model
    cv2.setNumThreads(1)
    scorer, rows = runpy.run_path(scorer_path), []
    for photo, group in groups.items():
        row = scorer["score_portrait"]("classic", photo, group)
        rows.append((photo.name, row | dict([*_errors(scorer, photo), *_smile_distances(photo)])))
    return rows


def main(scorer: str, portraits: Path, models: Path) -> None:
    with (portraits / "people.tsv").open() as table:
        people = sorted(
            (portraits / f"{person['face_id']}-neutral.jpg", person["face_eth"])
            for person in csv.DictReader(table, delimiter="\t")
        )
    jobs = [(scorer, dict(people[n::FOLDS]), models / f"{n}.npz") for n in range(FOLDS)]
    # A process keeps the first model that it reads.
    with get_context("spawn").Pool(maxtasksperchild=1) as pool:
        folds = pool.starmap(_score_fold, [job for job in jobs if job[2].exists()], chunksize=1)
    columns = defaultdict(list)
    for _, row in (row for fold in folds for row in fold):
        for name, value in row.items():
            columns[name].append(value)
    for name, values in columns.items():
        found = np.isfinite(values).sum()
        print(f"{name:30} mean {np.nanmean(values):5.2f}  worst {np.nanmax(values):5.2f}", end="")
        print(f"  in {found} of {len(values)}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
