"""The stages in their order: from a picture to feature points."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np

from puppet.vision.classic.cascade import DETAILING, FITTING, FOLLOWING, PLACING, advance
from puppet.vision.classic.chip import SIZE, chip_square, cut_chip, face_square, placed
from puppet.vision.classic.finding import ANY_SKIN, Survey, of_person, survey
from puppet.vision.classic.model import Model, learned_model
from puppet.vision.classic.objects.flexible import best_gesture
from puppet.vision.classic.objects.graph import better_placed, corrected
from puppet.vision.classic.templates import Features, find_features, nostril_candidates
from puppet.vision.crop import Square, cut, into_crop, into_picture
from puppet.vision.one_thread import on_one_thread
from puppet.vision.shape import Image, Shape, rows

# Log-odds of a face. It takes more to believe in a new one than to keep one.
WORTH_A_LOOK, CONFIRMED, FOUND, KEPT = -1.0, -2.0, 5.0, 1.5
MAX_PASSES, SETTLED = 3, 0.1  # a face that moved by more than this many spans is looked at again
NOSTRIL_TRIES = 3
_MAX_INVERTED_ODDS = 10.0  # the most that an upside-down face gets
_NOSTRILS = rows("9.5")


@dataclass(frozen=True)
class Sketch:
    """A confirmed face as the papers' own stages see it, in the pixels of its chip."""

    square: Square
    features: Features
    shape: Shape


@contextmanager
def _disable_ipp() -> Iterator[None]:
    """IPP's rounding depends on memory alignment, and regression amplifies it to degrees."""
    was_enabled = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    try:
        yield
    finally:
        cv2.ipp.setUseIPP(was_enabled)


class ClassicLocator:
    def __init__(self, model: Model | None = None) -> None:
        self.model, self._skin = model or learned_model(), ANY_SKIN
        self.confidence = 0.0

    @on_one_thread
    @_disable_ipp()
    def find(self, rgb: Image, view: Square, seconds: float = 0.0) -> Shape | None:
        found = self.largest(rgb, survey(self.model.filters, self._skin, rgb, view))
        if found is None:
            self._skin = ANY_SKIN  # the light may have changed, or the person
            return None
        return found[1]

    def reset(self) -> None:
        self._skin = ANY_SKIN

    def largest(self, rgb: Image, surveyed: Survey) -> tuple[Sketch, Shape] | None:
        heads = (self._place(rgb, guess) for guess in surveyed.from_skin + surveyed.from_windows)
        for head in sorted((h for h in heads if h is not None), key=lambda h: -face_square(h).side):
            if (sketch := self.sketch(rgb, head)) is not None:
                shape, odds = self._settle(rgb, into_picture(sketch.shape, sketch.square, SIZE))
                if odds > FOUND:
                    self._skin = of_person(rgb, shape)
                    self.confidence = odds - _MAX_INVERTED_ODDS
                    return sketch, shape
        return None

    @on_one_thread
    @_disable_ipp()
    def refine(self, rgb: Image, near: Shape, seconds: float) -> Shape | None:
        shape, odds = self._settle(rgb, near)
        return shape if odds > KEPT else self._recover(rgb, near)

    def sketch(self, rgb: Image, head: Shape) -> Sketch | None:
        """Have the object model confirm a face, find its features, and correct those."""
        model, square = self.model, chip_square(head)
        chip = cut_chip(rgb, square)
        shape, odds = corrected(model.bunch, chip, into_crop(head, square, SIZE))
        if odds < CONFIRMED:
            return None
        shape = best_gesture(model.gestures, model.textures, chip, shape)
        features = find_features(cut(rgb, square, SIZE), chip, shape)
        shape, _ = corrected(
            model.bunch, chip, better_placed(model.bunch, chip, shape, features.shape)
        )
        return Sketch(square, features, shape)

    def _place(self, rgb: Image, guess: Square) -> Shape | None:
        square = chip_square(start := placed(guess))
        shape, odds = advance(
            self.model.steps, PLACING, cut_chip(rgb, square), into_crop(start, square, SIZE)
        )
        return into_picture(shape, square, SIZE) if odds > WORTH_A_LOOK else None

    def _settle(self, rgb: Image, shape: Shape) -> tuple[Shape, float]:
        model = self.model
        for _ in range(MAX_PASSES):
            square = chip_square(shape)
            chip, before = cut_chip(rgb, square), into_crop(shape, square, SIZE)
            inside, _ = advance(model.steps, FOLLOWING, chip, before)
            inside, by_jets = corrected(model.bunch, chip, inside)
            inside, by_edges = advance(model.steps, FITTING, chip, inside)
            shape, was = into_picture(inside, square, SIZE), face_square(before)
            if math.dist(face_square(inside)[:3], was[:3]) < SETTLED * was.side:
                break
        if (odds := by_edges + by_jets / 2) > KEPT:
            shape = into_picture(advance(model.steps, DETAILING, chip, inside)[0], square, SIZE)
        return shape, odds

    def _recover(self, rgb: Image, lost: Shape) -> Shape | None:
        """Look for the nostrils nearby, and hang the other points from them as they were."""
        square = chip_square(lost)
        inside = into_crop(lost, square, SIZE)
        for place in nostril_candidates(cut_chip(rgb, square).astype(np.float32), NOSTRIL_TRIES):
            shift = np.r_[place - inside[_NOSTRILS, :2].mean(axis=0), 0]
            shape, odds = self._settle(rgb, into_picture(inside + shift, square, SIZE))
            if odds > FOUND:
                return shape
        return None
