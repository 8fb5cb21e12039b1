"""Score and time the two recognisers."""

import csv
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from puppet.emotion import DLLE, PersonalClassifier
from puppet.emotion.cues import cues_of, winks_in
from puppet.emotion.lessons import example_of
from puppet.emotion.personal import Personal
from puppet.emotion.reading import read_emotions
from puppet.emotion.recogniser import Recogniser
from puppet.mpeg4 import EMOTIONS, EXPRESSIONS, VISEMES, ClipData, Floats, smoothstep

RIVALS: dict[str, Callable[[], Any]] = {
    "PersonalClassifier": PersonalClassifier,
    **{name: partial(PersonalClassifier, name) for name in ("raw", "both", "embedding")},
    "plain SVM": lambda: make_pipeline(StandardScaler(), SVC(kernel="poly", coef0=1, C=1000)),
    "plain DLLE and SVM": lambda: make_pipeline(DLLE(6), SVC(kernel="poly", coef0=1, C=1000)),
}


def splits(folder: Path) -> Iterator[tuple[Floats, Any, Any]]:
    """Yield each actor's clips and labels, with each statement in turn as the one to learn."""
    for path in sorted(folder.glob("ravdess-*/action-units.tsv")):
        with path.open() as table:
            rows = [r for r in csv.DictReader(table, delimiter="\t") if r["emotion"] in EMOTIONS]
        units = np.array([[v for k, v in row.items() if k.startswith("AU")] for row in rows], float)
        for statement in "12":
            learned = np.array([row["statement"] == statement for row in rows])
            yield units, np.array([row["emotion"] for row in rows]), learned


def performance(minutes: float) -> ClipData:
    """Talk throughout, with a new expression every three seconds."""
    t = np.arange(minutes * 1800) / 30
    strength = smoothstep(0, 0.3, t % 3) * smoothstep(2.6, 2.3, t % 3)
    moods = np.array([*EXPRESSIONS.values()])[(t // 3 % len(EXPRESSIONS)).astype(int)]
    talk = np.outer(np.sin(np.pi * 4 * t) ** 2, 0.5 * VISEMES["aa"])
    return ClipData(t, moods * strength[:, None] + talk, np.ones(len(t), bool))


def time_recognition() -> None:
    clip, photo = performance(10), np.zeros(1)
    examples = [
        example_of(name, ClipData(photo, strength * pose[None], photo == 0))
        for name, pose in EXPRESSIONS.items()
        for strength in (0.7, 1.0)
    ]
    for name, person in (("templates", None), ("personal", Personal(examples))):
        start, recogniser = time.process_time(), Recogniser(person)
        read_emotions(clip, person)
        middle, named = time.process_time(), []
        for seconds, faps in zip(clip.t.tolist(), clip.values, strict=True):
            before = recogniser.emotion
            recogniser.update(seconds, cues_of(faps), bool(winks_in(faps)))
            if recogniser.emotion not in (before, "neutral"):
                named.append(seconds % 3 - 0.3)
        file_ms, live_ms = np.diff([start, middle, time.process_time()]) * 1000 / len(clip.t)
        print(f"{name}: {file_ms:.3f} ms a frame in a file, {live_ms:.3f} live;", end=" ")
        print(f"named at most {1000 * max(named):.0f} ms after the apex")


def main(shared: Path) -> None:
    folder = shared / "data/emotions"
    for name, make in RIVALS.items():
        fits = [(make().fit(x[own], y[own]), x[~own], y[~own]) for x, y, own in splits(folder)]
        chosen = Counter(getattr(fit, "features_", "") for fit, *_ in fits)
        accuracy = np.mean([fit.score(x, y) for fit, x, y in fits])
        print(f"{name:20}{accuracy:.3f}", dict(chosen) if len(chosen) > 1 else "")
    time_recognition()
