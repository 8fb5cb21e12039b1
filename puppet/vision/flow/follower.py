"""Carrying a face from frame to frame by flow, and knowing when flow is not enough."""

from collections import deque

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, into_crop, into_picture, slid
from puppet.vision.flow.lucas_kanade import (
    Keyframe,
    make_keyframe,
    moved_shape,
    part_brightness,
    solve_flow,
)
from puppet.vision.flow.modes import SLIDE_PIXELS, SLIDES, TURNS
from puppet.vision.flow.patch import SIZE, Pyramid, cut_patch, nearly_alike, patch_square
from puppet.vision.shape import PARTS, Image, Shape

# How much unexplained movement each part may show, in patch pixels. One threshold for the whole
# face would miss blinks, which change few pixels.
_TOLERANCE = {"eye": 0.6, "brow": 1.5, "lips": 0.7, "jaw": 2.3, "cheeks": 2.3, "skull": 1.0}
TOLERANCES = [_TOLERANCE[part.split("_")[-1]] for part in PARTS]
# Teeth or a bright rim make a part's edges strong, which must not hide changes beside them.
MAX_EDGE_STRENGTH = 350.0
MAX_TURN = 1.5  # the modes are linear, so they hold only for small turns
# A new keyframe is given slack, which caps the cost of a busy face. Then the tolerances shrink,
# so that a small error does not last.
NEW_STRICTNESS, SETTLED_STRICTNESS, SETTLING_S = 0.45, 2.2, 0.45
RECALL_STRICTNESS = 1.3
MAX_AGE_S = 5.0
REMEMBERED = 24
# A flash on glasses is waited out. Even shut eyes are no brighter than the skin below them.
GLARE_ABOVE_SKIN, GLARE_RISE, MAX_GLARE_S = 10.0, 50.0, 0.25
_EYES = [number for number, part in enumerate(PARTS) if part.endswith("eye")]
_SKIN = [number for number, part in enumerate(PARTS) if part in ("jaw", "cheeks")]
_INNER = (slice(6, 32), slice(9, 27))  # the face itself, in the smallest patch


class Follower:
    """Follows from the keyframe, never from the previous frame, so that it cannot drift."""

    def __init__(self, rgb: Image, shape: Shape, seconds: float) -> None:
        self._memory: deque[tuple[Floats, Keyframe]] = deque(maxlen=REMEMBERED)
        self._patch: tuple[Square, Pyramid] | None = None  # the last one cut from this picture
        self.restart(rgb, shape, seconds)

    def restart(self, rgb: Image, shape: Shape, seconds: float) -> None:
        """Make the picture just followed, whose points are now known, the keyframe."""
        self._square, pyramid = self._patch_near(rgb, patch_square(shape))
        self._key = make_keyframe(pyramid, into_crop(shape, self._square, SIZE))
        self._memory.append((pyramid[-1][_INNER].copy(), self._key))
        self._amounts: Floats = np.zeros(len(self._key.modes), np.float32)
        self._located_at = self._keyed_at = self._clear_at = seconds

    def follow(self, rgb: Image, seconds: float) -> tuple[Shape, bool]:
        """Return where the points went, and whether that can be trusted."""
        self._patch = _, pyramid = self._square, cut_patch(rgb, self._square)
        amounts, errors = solve_flow(self._key, pyramid, self._amounts)
        settled = min((seconds - self._keyed_at) / SETTLING_S, 1)
        strictness = NEW_STRICTNESS + (SETTLED_STRICTNESS - NEW_STRICTNESS) * settled
        trusted = _holds(self._key, amounts, errors, strictness)
        if (
            not trusted
            and seconds - self._clear_at < MAX_GLARE_S
            and _glares(*part_brightness(self._key, pyramid, self._amounts))
        ):
            return self._accept(self._amounts), True
        self._clear_at, shape = seconds, self._accept(amounts)
        if seconds - self._located_at > MAX_AGE_S:
            return shape, False
        if not trusted and (recalled := self._recall(rgb, shape)) is not None:
            self._keyed_at = seconds
            return recalled, True
        return shape, trusted

    def _recall(self, rgb: Image, guess: Shape) -> Shape | None:
        """Try the earlier keyframe that looks most like this picture: faces repeat themselves."""
        square, pyramid = self._patch_near(rgb, patch_square(guess))
        thumbnail = pyramid[-1][_INNER].copy()
        _, key = min(self._memory, key=lambda old: cv2.norm(old[0], thumbnail))
        if key is self._key:
            return None
        amounts, errors = solve_flow(key, pyramid, np.zeros_like(self._amounts))
        if not _holds(key, amounts, errors, RECALL_STRICTNESS):
            return None
        self._key, self._square = key, square
        return self._accept(amounts)

    def _patch_near(self, rgb: Image, square: Square) -> tuple[Square, Pyramid]:
        if self._patch is None or not nearly_alike(self._patch[0], square):
            self._patch = square, cut_patch(rgb, square)
        return self._patch

    def _accept(self, amounts: Floats) -> Shape:
        shape = into_picture(moved_shape(self._key, amounts), self._square, SIZE)
        # The patch slides along with the face, so that the face never leaves it.
        self._square = slid(self._square, SIZE, *(amounts[SLIDES] * SLIDE_PIXELS).tolist())
        amounts[SLIDES] = 0
        self._amounts = amounts
        return shape


def _glares(before: Floats, now: Floats) -> bool:
    was, level = (parts[_EYES] - parts[_SKIN].max() for parts in (before, now))
    return bool(((level > GLARE_ABOVE_SKIN) & (level - was > GLARE_RISE)).any())


def _holds(key: Keyframe, amounts: Floats, errors: Floats, strictness: float) -> bool:
    parts = errors.tolist()
    noise = min(parts)  # sensor noise is alike everywhere, so the calmest part measures it
    for error, strength, tolerance in zip(
        parts, key.edge_strength.tolist(), TOLERANCES, strict=True
    ):
        if error - noise >= min(strength, MAX_EDGE_STRENGTH) * (tolerance / strictness) ** 2:
            return False
    return noise < MAX_EDGE_STRENGTH and max(map(abs, amounts[TURNS].tolist())) < MAX_TURN
