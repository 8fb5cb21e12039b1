"""The classic tracker with stages left out, and portraits changed in the ways a camera would."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.classic import ClassicLocator
from puppet.vision.classic.chip import SIZE, chip_square, cut_chip
from puppet.vision.classic.finding import Survey
from puppet.vision.classic.locator import Sketch
from puppet.vision.classic.model import learned_model
from puppet.vision.classic.templates import find_features
from puppet.vision.crop import cut, into_crop, into_picture
from puppet.vision.shape import Image, Shape


class WithoutObjects(ClassicLocator):
    """The object model still judges, but moves no point."""

    def __init__(self) -> None:
        model = learned_model()
        super().__init__(replace(model, bunch=replace(model.bunch, pull=0 * model.bunch.pull)))

    def sketch(self, rgb: Image, head: Shape) -> Sketch | None:
        square = chip_square(head)
        features = find_features(
            cut(rgb, square, SIZE), cut_chip(rgb, square), into_crop(head, square, SIZE)
        )
        return Sketch(square, features, features.shape)


class Sketching(ClassicLocator):
    """It stops before shape regression."""

    def largest(self, rgb: Image, surveyed: Survey) -> tuple[Sketch, Shape] | None:
        if (found := super().largest(rgb, surveyed)) is None:
            return None
        return found[0], into_picture(found[0].shape, found[0].square, SIZE)


class TemplatesAlone(Sketching, WithoutObjects):
    pass


STAGES = {
    "templates alone": TemplatesAlone,
    "templates and object model": Sketching,
    "regression, no object model": WithoutObjects,
    "all stages": ClassicLocator,
}

Change = Callable[[Image, Floats], tuple[Image, Floats]]


def _framed(size: tuple[int, int], scale: float = 1, degrees: float = 0) -> Change:
    def change(rgb: Image, points: Floats) -> tuple[Image, Floats]:
        shrink = scale * size[1] / len(rgb)
        small = cv2.resize(rgb, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        middle = (np.array(small.shape[1::-1]) - 1) / 2
        matrix = cv2.getRotationMatrix2D(middle.tolist(), degrees, 1)
        matrix[:, 2] += np.array(size) / 2 - middle
        framed = cv2.warpAffine(small, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        places = np.c_[(points + 0.5) * shrink - 0.5, np.ones(len(points))] @ matrix.T
        return np.asarray(framed, np.uint8), places

    return change


def _lit(gains: tuple[float, float, float], noise: float = 0) -> Change:
    def change(rgb: Image, points: Floats) -> tuple[Image, Floats]:
        rgb, points = _framed((640, 480))(rgb, points)
        lit = rgb * gains + np.random.default_rng(0).normal(0, noise, rgb.shape)
        return lit.clip(0, 255).astype(np.uint8), points

    return change


def _grey(rgb: Image, points: Floats) -> tuple[Image, Floats]:
    return rgb.mean(axis=2, keepdims=True).astype(np.uint8).repeat(3, axis=2), points


CHANGES = {
    "320x240": _framed((320, 240)),
    "320x240, 30% smaller": _framed((320, 240), 0.7),
    "320x240, 30% larger": _framed((320, 240), 1.3),
    "320x240, rolled 10 left": _framed((320, 240), 1, 10),
    "320x240, rolled 10 right": _framed((320, 240), 1, -10),
    "yellow light": _lit((1, 0.85, 0.45)),
    "blue light": _lit((0.7, 0.85, 1)),
    "a quarter of the light": _lit((0.25, 0.25, 0.25), noise=2),
    "greyscale": _grey,
}
