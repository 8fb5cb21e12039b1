"""Detecting that another person has replaced the performer. Nothing of it is stored.

Appearance alone is ambiguous, since a grimace changes a face about as much as a lookalike does.
But one person changes gradually, and a replacement comes with a cut or after an absence.
"""

import math
from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.crop import Square, cut
from puppet.vision.pose import repose, unpose
from puppet.vision.shape import Image, Shape, rows

_SAMPLE_INTERVAL_S = 0.5
_ALERT_SAMPLE_INTERVAL_S = 0.25  # while the face is unfamiliar
CONFIRMATION_S = 1.0
MAX_DELAY_S = 4.0  # from a change to its report
# Distances between descriptors.
_NEW_PERSON_DISTANCE = 0.42
_UNAMBIGUOUS_DISTANCE = 0.72
_CUT_DISTANCE = 0.36
_MAX_CUT_SIMILARITY = 0.96  # the cosine between two outlines
_MIN_NOVELTY = 0.15  # for a sample to be kept
_MAX_POSE_DIFFERENCE_RAD = 0.3
_MAX_GRADUAL_POSE_DIFFERENCE_RAD = 0.12
_MAX_ANGLE_RAD = 0.45
_MIN_ABSENCE_S = 1.5  # for one person to leave and another to arrive
_MAX_SAMPLES = 48
_MAX_PEOPLE = 4
_MIN_JUMP_LEVELS = 4.0
_MIN_JUMP_RATIO = 1.8
_JUMP_HISTORY_FRAMES = 8
_MIN_JUMP_HISTORY_FRAMES = 3
_THUMBNAIL_PX = 16
_SIDE_PX = 32
_HEAD_SPANS = 2.6  # the sides of the two crops, in eye-corner spans
_FACE_SPANS = 1.5
_SKULL_CENTRE = np.array([0, 0.15, -0.35])
_EYE_CORNERS = rows("3.7 3.11")
_Y, _X = np.meshgrid(*[np.linspace(-1, 1, _SIDE_PX)] * 2, indexing="ij")
# Each leaves out the mouth, and the first also the corners, which show the room.
_HEAD_MASK = (_X**2 / 0.7 + _Y**2 < 1) & ~((abs(_X) < 0.45) & (_Y > 0.3))
_OUTLINE_INDICES = np.flatnonzero(np.tile(((abs(_X) > 0.6) | (abs(_Y) > 0.35))[_HEAD_MASK], 2))
_FACE_MASK = (_Y > -0.9) & (_Y < 0.65)


class PersonChange(NamedTuple):
    person: int  # someone who returns has the number that they had
    since_s: float


class _Sample(NamedTuple):
    seconds: float
    descriptor: Floats
    angles: tuple[float, float]


class IdentityMonitor:
    """Watches the face in one seat. For each frame: `detect_jump`, `confirm_cut`, `update`."""

    def __init__(self) -> None:
        self.person = 0
        self._galleries = {0: deque[_Sample](maxlen=_MAX_SAMPLES)}
        self._new_numbers = count(1)
        self._last_sample: _Sample | None = None
        self._unfamiliar: list[_Sample] = []
        self._cut_s: float | None = None  # of a cut or a return that is not yet judged
        self._seen_s = self._sampled_s = -math.inf
        self._region: Square | None = None
        self._thumbnail: Image | None = None
        self._differences = deque[float](maxlen=_JUMP_HISTORY_FRAMES)

    def detect_jump(self, rgb: Image) -> bool:
        """Say whether the head's region changed far more in this frame than in recent ones."""
        if self._region is None or self._thumbnail is None:
            return False
        previous, self._thumbnail = self._thumbnail, cut(rgb, self._region, _THUMBNAIL_PX)
        difference = cv2.norm(previous, self._thumbnail, cv2.NORM_L1) / previous.size
        threshold = max(_MIN_JUMP_LEVELS, _MIN_JUMP_RATIO * max(self._differences, default=0))
        self._differences.append(difference)
        return len(self._differences) > _MIN_JUMP_HISTORY_FRAMES and difference > threshold

    def confirm_cut(self, rgb: Image, shape: Shape | None, seconds: float) -> bool:
        """After a jump, say whether the face changed with it. A lamp changes only the pixels."""
        if self._last_sample is None:  # the head was turned, so only a frontal face is a change
            if shape is None or math.hypot(*unpose(shape)[0][:2]) > _MAX_ANGLE_RAD / 2:
                return False
        elif shape is not None:
            before, after = self._last_sample.descriptor, compute_descriptor(rgb, shape)
            # Glare on glasses changes the eyes, and leaves the outline of the head.
            old, new = (each[_OUTLINE_INDICES] for each in (before, after))
            similarity = old @ new / (np.linalg.norm(old) * np.linalg.norm(new) + 1e-6)
            if np.linalg.norm(after - before) < _CUT_DISTANCE or similarity > _MAX_CUT_SIMILARITY:
                return False
        self._cut_s, self._unfamiliar, self._sampled_s = seconds, [], -math.inf
        return True

    def update(self, rgb: Image, shape: Shape | None, seconds: float) -> PersonChange | None:
        if shape is None:
            return None
        absence_s, self._seen_s = seconds - self._seen_s, seconds
        if absence_s >= _MIN_ABSENCE_S:
            self._cut_s, self._unfamiliar = seconds, []
        interval_s = _ALERT_SAMPLE_INTERVAL_S if self._unfamiliar else _SAMPLE_INTERVAL_S
        if seconds - self._sampled_s < interval_s:
            return None
        pose, self._sampled_s = unpose(shape)[0], seconds
        self._region = Square(pose.x, pose.y, _HEAD_SPANS * pose.scale)
        self._thumbnail = cut(rgb, self._region, _THUMBNAIL_PX)
        if math.hypot(pose.pitch, pose.yaw) > _MAX_ANGLE_RAD:  # a turned head resembles nobody
            self._last_sample, self._unfamiliar = None, []
            return None
        sample = self._last_sample = _Sample(seconds, compute_descriptor(rgb, shape), pose[:2])
        gallery = self._galleries[self.person]
        # Recent samples do not count, or the gallery would follow a crossfade.
        settled = [old for old in gallery if old.seconds < seconds - CONFIRMATION_S]
        known = settled if settled and self._cut_s is None else gallery
        if not known or _measure_distance([sample], known) < _NEW_PERSON_DISTANCE:
            self._unfamiliar, self._cut_s = [], None
            self._learn([sample])
            return None
        self._unfamiliar.append(sample)
        if seconds - self._unfamiliar[0].seconds < CONFIRMATION_S:
            return None
        change, self._cut_s = self._decide(), None
        return change

    def _decide(self) -> PersonChange | None:
        samples, self._unfamiliar = self._unfamiliar, []
        since_s = samples[0].seconds if self._cut_s is None else self._cut_s
        gallery = self._galleries[self.person]
        max_known_s = since_s - CONFIRMATION_S if self._cut_s is None else math.inf
        known = [old for old in gallery if old.seconds < max_known_s]
        if self._cut_s is None:
            samples = samples[-2:]  # a crossfade's first samples still show the last person
        if not known or _measure_distance(samples, known) < self._select_threshold(samples, known):
            self._learn(samples)
            return None
        distances = {n: _measure_distance(samples, old) for n, old in self._galleries.items()}
        del distances[self.person]
        nearest = min(distances, key=distances.__getitem__, default=None)
        if nearest is None or distances[nearest] >= _NEW_PERSON_DISTANCE:
            nearest = next(self._new_numbers)
        self.person = nearest
        self._galleries[nearest] = self._galleries.pop(nearest, deque(maxlen=_MAX_SAMPLES))
        self._galleries = dict([*self._galleries.items()][-_MAX_PEOPLE:])
        self._learn(samples)
        return PersonChange(nearest, max(since_s, samples[-1].seconds - MAX_DELAY_S))

    def _select_threshold(self, samples: list[_Sample], known: list[_Sample]) -> float:
        """Return the distance that shows a new person. Weaker circumstances need a larger one."""
        pose_difference = min(math.dist(new.angles, old.angles) for new in samples for old in known)
        if self._cut_s is None:
            is_comparable = pose_difference < _MAX_GRADUAL_POSE_DIFFERENCE_RAD
            return _UNAMBIGUOUS_DISTANCE if is_comparable else math.inf
        is_comparable = pose_difference < _MAX_POSE_DIFFERENCE_RAD
        return _NEW_PERSON_DISTANCE if is_comparable else _UNAMBIGUOUS_DISTANCE

    def _learn(self, samples: list[_Sample]) -> None:
        gallery = self._galleries[self.person]
        for sample in samples:
            if not gallery or _measure_distance([sample], gallery) > _MIN_NOVELTY:
                gallery.append(sample)


def compute_descriptor(rgb: Image, shape: Shape) -> Floats:
    """Return a unit vector of the edges of the hair and upper face. Light barely changes it."""
    pose, parts = unpose(shape)[0], []
    # As the head turns, its outline stays round the skull's axis, and the face moves with the eyes.
    for (x, y, _), spans, mask in (
        (repose(pose, _SKULL_CENTRE).tolist(), _HEAD_SPANS, _HEAD_MASK),
        (shape[_EYE_CORNERS].mean(axis=0).tolist(), _FACE_SPANS, _FACE_MASK),
    ):
        crop = cut(rgb, Square(x, y, spans * pose.scale, -pose.roll), 2 * _SIDE_PX)
        grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (_SIDE_PX, _SIDE_PX))
        levels = cv2.GaussianBlur(np.log(grey + np.float32(12)), (0, 0), 1)
        dx, dy = cv2.Sobel(levels, -1, 1, 0)[mask], cv2.Sobel(levels, -1, 0, 1)[mask]
        magnitudes = np.hypot(dx, dy)
        edges = (np.stack([dx, dy]) / (magnitudes + 2 * magnitudes.mean() + 1e-6)).ravel()
        parts.append(edges / (math.sqrt(2) * np.linalg.norm(edges) + 1e-6))
    return np.concatenate(parts)


def _measure_distance(samples: Iterable[_Sample], others: Iterable[_Sample]) -> float:
    """Return the distance between the nearest pair."""
    first, second = (np.array([each.descriptor for each in group]) for group in (samples, others))
    return math.sqrt(max(2 - 2 * float((first @ second.T).max()), 0))
