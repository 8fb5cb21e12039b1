"""Fit the classic tracker's arrays on what tools.classic.lessons wrote.

python -m tools.classic.train LESSONS assets/classic.npz [--without FOLD]
"""

from argparse import ArgumentParser
from pathlib import Path

import cv2
import numpy as np

from puppet.vision.classic.cascade import PLACING
from puppet.vision.classic.model import Model
from puppet.vision.classic.objects.graph import corrected
from tools.classic.fit_cascade import fit_steps, rough_start
from tools.classic.fit_judges import with_judges
from tools.classic.fit_objects import fit_bunch, fit_flexible
from tools.classic.fit_scan import fit_scan
from tools.classic.lessons import FOLDS, Lessons, load_lessons
from tools.packing import save_packed


def train(lessons: Lessons) -> Model:
    random = np.random.default_rng(0)
    filters = fit_scan(lessons, random)
    shapes = np.array([rough_start(truth, 1, random) for truth in lessons.shapes.astype(float)])
    placing, shapes = fit_steps(PLACING, lessons, shapes, random)
    bunch = fit_bunch(lessons, shapes, random)
    pairs = zip(lessons.pictures, shapes, strict=True)
    shapes = np.array([corrected(bunch, *each)[0] for each in pairs])
    later, shapes = fit_steps(slice(PLACING.stop, None), lessons, shapes, random)
    steps, bunch = with_judges(placing + later, bunch, filters, lessons, random)
    return Model(filters, steps, bunch, *fit_flexible(lessons, shapes, random))


def save_model(model: Model, path: Path) -> None:
    groups = {f"step{number}": step for number, step in enumerate(model.steps)}
    others = {"bunch": model.bunch, "gestures": model.gestures, "textures": model.textures}
    arrays = {"filters": model.filters} | {
        f"{name}.{field}": array
        for name, group in {**groups, **others}.items()
        for field, array in vars(group).items()
    }
    save_packed(path, arrays, steps=8)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--without", type=int, choices=range(FOLDS), help="leave these people out")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    save_model(train(load_lessons(given.lessons, given.without)), given.output)
