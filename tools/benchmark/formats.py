"""`puppet export` between the data formats, on an hour of tracked frames at 30 a second."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np

import puppet
from tools.benchmark.timing import PUPPET, seconds_and_megabytes

KINDS = ("json", "fap", "csv")


def main(shared: Path) -> None:
    faps = puppet.track(shared / "data/videos/webcam/glasses-pucker-smile-brows.mp4").faps
    t = (np.arange(3600 * 30) / 30).round(6)
    hour = puppet.Clip(t, {name: np.resize(column, len(t)) for name, column in faps.items()})
    with tempfile.TemporaryDirectory() as folder:
        hour.save(*(f"{folder}/hour.{kind}" for kind in KINDS))
        for source, kind in product(KINDS, KINDS):
            words = ("export", f"{folder}/hour.{source}", "-o", f"{folder}/out.{kind}")
            seconds, megabytes = seconds_and_megabytes(*PUPPET, *words)
            print(f".{source} to .{kind}: {seconds:.1f} s, {megabytes} MB", flush=True)
