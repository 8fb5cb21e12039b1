"""The public tracker: pictures in, faces out."""

import math
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from puppet.errors import PuppetError
from puppet.mpeg4.clip import MAX_FACES
from puppet.vision.expression import Face
from puppet.vision.keyframes import Locator
from puppet.vision.pipeline import LandmarkPipeline, LiveReader
from puppet.vision.profile import load_profile
from puppet.vision.shape import Image
from puppet.vision.tuning import Profile, Tuning

METHODS = ("neural", "classic")


def check_method(method: str) -> None:
    if method not in METHODS:
        raise PuppetError(f"{method}: no such tracker. Choose from: {', '.join(METHODS)}")


def make_locator(method: str, tell: Callable[[str], object] = warnings.warn) -> Locator:
    """If the neural model cannot be had, `tell` hears that the classic tracker takes its place."""
    check_method(method)
    # The pictures that it works on are tiny, and OpenCV's threads cost more CPU than they save.
    cv2.setNumThreads(1)
    if method == "neural":
        from puppet.vision.neural import NeuralLocator, NoModelError

        try:
            return NeuralLocator()
        except NoModelError as error:
            tell(f"Using the classic tracker. {error}")
    from puppet.vision.classic import ClassicLocator

    return ClassicLocator()


def usable_method(method: str) -> str:
    """Return the method that `make_locator` ends up with."""
    reasons: list[str] = []
    make_locator(method, reasons.append)
    for reason in reasons:
        warnings.warn(reason, stacklevel=2)
    return "classic" if reasons else method


def given_profile(profile: str | os.PathLike[str] | None) -> Profile:
    return Profile() if profile is None else load_profile(Path(profile))


def check_faces(faces: int, profile: object) -> None:
    if faces not in range(1, MAX_FACES + 1):
        raise PuppetError(f"faces {faces}: it must be from 1 to {MAX_FACES}")
    if faces > 1 and profile is not None:
        raise PuppetError("a profile is one person's, so it cannot be used with several faces")


class Tracker:
    """Follows one person through a stream of pictures."""

    def __init__(
        self, method: str = "neural", profile: str | os.PathLike[str] | None = None
    ) -> None:
        self._profile = given_profile(profile)
        self._locator = make_locator(method)
        self._size: tuple[int, ...] = ()
        self._seconds = -math.inf

    def update(self, rgb: Image, seconds: float) -> Face | None:
        """Return the face in a height x width x 3 picture, or None if there is none.

        A picture of a new size, or one that is no later than the last, starts a new stream.
        """
        rgb = np.asarray(rgb)
        if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8 or not rgb.size:
            raise ValueError(
                f"expected height x width x 3 of uint8, got {rgb.shape} of {rgb.dtype}"
            )
        if not math.isfinite(seconds):
            raise ValueError(f"expected a time in seconds, got {seconds}")
        if rgb.shape != self._size or seconds <= self._seconds:
            self._pipeline = LandmarkPipeline(self._locator, 1)
            self._reader = LiveReader(self._profile)
        self._size, self._seconds = rgb.shape, seconds
        (sighting,) = self._pipeline.update(np.ascontiguousarray(rgb), seconds)
        return self._reader.read_sighting(sighting, Tuning())
