"""A change of person: how often it is noticed, and the error in the FAPs after it."""

import os
from itertools import permutations
from pathlib import Path

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.keyframes import Locator
from puppet.vision.pipeline import LandmarkPipeline
from puppet.vision.recordings import track_recording
from puppet.vision.shape import Image
from puppet.vision.sources import Picture, VideoFile
from puppet.vision.tracker import METHODS, make_locator
from puppet.vision.tuning import Profile

_RATE = 10
_SIDE_PX = 320
_SETTLING_FRAMES = 3 * _RATE


def main(shared: Path) -> None:
    os.environ["PUPPET_MODELS"] = str(shared / "models")
    # The first of each two people was used to choose the thresholds.
    paths = sorted(shared.glob("data/portraits/*-neutral.jpg"))[1::2]
    neutrals = [_read_portrait(path) for path in paths]
    smiles = [
        _read_portrait(path.with_name(path.name.replace("neutral", "smiling"))) for path in paths
    ]
    videos = [*shared.glob("data/videos/*/*"), *shared.glob("data/expressions/videos/*")]
    for method in METHODS:
        locator = make_locator(method)
        swaps = [_detect_change(locator, *pair) for pair in permutations(neutrals, 2)]
        mistakes = [_detect_change(locator, *pair) for pair in zip(neutrals, smiles, strict=True)]
        errors = np.array(
            [_measure_error(locator, neutrals[i - 1], neutrals[i]) for i in range(len(neutrals))]
        )
        false_count = 0
        for video in videos:
            pipeline = LandmarkPipeline(locator, 1)
            false_count += any(pipeline.update(*each)[0].change for each in VideoFile(video))
        print(
            f"{method}: {sum(swaps)} of {len(swaps)} swaps noticed;"
            f" worst median error {errors.max():.0f} units;"
            f" taken for a new person: {sum(mistakes)} of {len(mistakes)} smiles,"
            f" {false_count} of {len(videos)} videos"
        )


def _read_portrait(path: Path) -> Image:
    rgb = next(iter(VideoFile(path))).rgb
    return np.asarray(cv2.resize(rgb, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA), np.uint8)


def _detect_change(locator: Locator, before: Image, after: Image) -> bool:
    pipeline, frames = LandmarkPipeline(locator, 1), [before] * _RATE + [after] * 2 * _RATE
    return any(pipeline.update(rgb, index / _RATE)[0].change for index, rgb in enumerate(frames))


def _measure_error(locator: Locator, before: Image, after: Image) -> Floats:
    """Return each FAP's difference in median from the second person tracked alone."""

    def track_frames(frames: list[Image]) -> Floats:
        pictures = (Picture(rgb, index / _RATE) for index, rgb in enumerate(frames))
        clip = track_recording(Path(), pictures, locator, 1, Profile(), points=False)
        return np.median(clip.values[_SETTLING_FRAMES - len(second) :], axis=0)

    second = [after] * 8 * _RATE
    return abs(track_frames([before] * 8 * _RATE + second) - track_frames(second))
