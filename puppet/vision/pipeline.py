"""From a source's frames to upright landmarks on one scale, with who each face is."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple, cast

import cv2
import numpy as np

from puppet.vision.crop import whole_picture
from puppet.vision.crowd import Crowd
from puppet.vision.expression import Face, FaceReader
from puppet.vision.identity import MAX_DELAY_S, IdentityMonitor, PersonChange
from puppet.vision.keyframes import Locator
from puppet.vision.pose import plausible, unpose
from puppet.vision.search import is_scene_cut, make_thumbnail
from puppet.vision.shape import Image, Shape
from puppet.vision.tuning import Profile, Tuning

# Beyond these it is the camera that is rotated. A head that was upright may tilt further.
_MAX_ROLL_RAD = math.radians(65)
_MAX_TRACKED_ROLL_RAD = math.radians(80)
_MIN_CONFIDENCE_GAIN = 3.0
_THUMBNAIL_INTERVAL_S = 0.5
_ROLL_CONFIRMATION_S = 2.0
_ROLL_CHECK_INTERVAL_S = 0.5
_ROTATION_SEARCH_INTERVAL_S = 2.0


class FrameTransform(NamedTuple):
    """How landmarks relate to the source frame that they came from."""

    width: int
    height: int
    quarter_turns: int  # anticlockwise, to make the frame upright
    scale: float  # from this frame's pixels to the first frame's

    def restore_pixels(self, face: Face) -> Face:
        """Return the face with its points in the source frame."""
        if not self.quarter_turns and self.scale == 1:
            return face
        x, y = face.pixels.T / self.scale
        width, height = self.width, self.height
        columns = ((x, y), (width - y, x), (width - x, height - y), (y, height - x))
        return replace(face, pixels=np.column_stack(columns[self.quarter_turns]))


class Sighting(NamedTuple):
    """One seat in one frame."""

    seconds: float
    shape: Shape | None
    transform: FrameTransform
    change: PersonChange | None = None  # the reader must start again, from its time on


class LandmarkPipeline:
    def __init__(self, locator: Locator, seat_count: int) -> None:
        self._locator, self._crowd = locator, Crowd(locator, seat_count)
        self._monitors = [IdentityMonitor() for _ in range(seat_count)]
        self._transform: FrameTransform | None = None
        self._quarter_turns, self._origin_s = 0, math.nan
        self._thumbnail: np.ndarray = np.zeros(0)
        locator.reset()
        self._seen_s = self._upright_s = self._roll_checked_s = -math.inf
        self._next_search_s = self._thumbnail_s = -math.inf

    def update(self, rgb: Image, seconds: float) -> list[Sighting]:
        """Return each seat's sighting. The frame's size and rotation may change at any time."""
        (height, width), previous = rgb.shape[:2], self._transform
        scale = previous.scale * max(previous[:2]) / max(width, height) if previous else 1.0
        if previous and previous[:2] != (width, height):
            self._crowd.restart()
            self._seen_s = self._next_search_s = -math.inf
        upright = _rotate(rgb, self._quarter_turns)
        shapes = self._track(upright, seconds)
        if extra_turns := self._find_rotation(upright, shapes, seconds):
            self._quarter_turns, self._upright_s = (self._quarter_turns + extra_turns) % 4, seconds
            self._crowd.restart()
            upright = _rotate(rgb, self._quarter_turns)
            shapes = self._track(upright, seconds)
        transform = self._transform = FrameTransform(width, height, self._quarter_turns, scale)
        is_reframed = previous is not None and bool(
            extra_turns or abs(width / height - previous.width / previous.height) > 0.02
        )
        sightings = []
        for monitor, shape in zip(self._monitors, shapes, strict=True):
            change = monitor.update(upright, shape, seconds)
            if is_reframed and change is None:
                change = PersonChange(monitor.person, seconds)
            scaled = None if shape is None else shape * scale
            sightings.append(Sighting(seconds, scaled, transform, change))
        return sightings

    def _track(self, rgb: Image, seconds: float) -> list[Shape | None]:
        """After a cut, one person is tracked exactly as if the source had started there."""
        self._origin_s = seconds if math.isnan(self._origin_s) else self._origin_s
        jumps = [monitor.detect_jump(rgb) for monitor in self._monitors]
        if any(jumps):
            self._locator.reset()
        shapes = self._crowd.update(rgb, round(seconds - self._origin_s, 6))
        cuts = [
            has_jumped and monitor.confirm_cut(rgb, shape, seconds)
            for monitor, has_jumped, shape in zip(self._monitors, jumps, shapes, strict=True)
        ]
        if cuts == [True]:
            self._locator.reset()
            crowd = Crowd(self._locator, 1)
            (fresh,) = crowd.update(rgb, 0.0)
            if fresh is not None and (shapes[0] is not None or self._has_appeared(rgb, fresh)):
                self._crowd, self._origin_s, shapes = crowd, seconds, [fresh]
                self._seen_s = -math.inf  # the new shot may have another rotation
        if any(jumps) or seconds - self._thumbnail_s >= _THUMBNAIL_INTERVAL_S:
            self._thumbnail, self._thumbnail_s = make_thumbnail(rgb), seconds
        return shapes

    def _has_appeared(self, rgb: Image, shape: Shape) -> bool:
        """Someone who was already behind a lost performer must not take over at once."""
        thumbnail = make_thumbnail(rgb)
        cells = shape[:, 1::-1] * np.divide(thumbnail.shape[:2], rgb.shape[:2])
        cells = cells.astype(int).clip(0, np.subtract(thumbnail.shape[:2], 1))
        (top, left), (bottom, right) = cells.min(axis=0), cells.max(axis=0) + 1
        region = np.s_[top:bottom, left:right]
        return is_scene_cut(self._thumbnail[region], thumbnail[region])

    def _find_rotation(self, rgb: Image, shapes: list[Shape | None], seconds: float) -> int:
        """Return the further quarter turns that would make the faces upright."""
        faces = [shape for shape in shapes if shape is not None]
        if not faces:
            return self._search_rotations(rgb, seconds)
        is_arrival = seconds - self._seen_s >= _ROTATION_SEARCH_INTERVAL_S
        self._seen_s, self._next_search_s = seconds, seconds + _ROTATION_SEARCH_INTERVAL_S
        if not is_arrival and seconds - self._roll_checked_s < _ROLL_CHECK_INTERVAL_S:
            return 0
        self._roll_checked_s = seconds
        roll = min((unpose(face)[0].roll for face in faces), key=abs)
        turns = -round(roll / (math.pi / 2)) % 4
        if is_arrival and not turns and (confidence := self._locator.confidence) < 0:
            # Both locators can take an upside-down face for a poor upright one.
            other_confidence, other_turns = self._try_rotation(rgb, 2, seconds)
            self._locator.reset()
            if other_confidence > confidence + _MIN_CONFIDENCE_GAIN:
                return other_turns
        restores_source = (self._quarter_turns + turns) % 4 == 0
        if abs(roll) < (_MAX_ROLL_RAD if is_arrival or restores_source else _MAX_TRACKED_ROLL_RAD):
            self._upright_s = seconds
            return 0
        return turns if is_arrival or seconds - self._upright_s >= _ROLL_CONFIRMATION_S else 0

    def _search_rotations(self, rgb: Image, seconds: float) -> int:
        if seconds < self._next_search_s:
            return 0
        self._next_search_s = seconds + _ROTATION_SEARCH_INTERVAL_S
        candidates = (self._try_rotation(rgb, turns, seconds) for turns in (1, 3, 2))
        return max(candidates)[1]

    def _try_rotation(self, rgb: Image, turns: int, seconds: float) -> tuple[float, int]:
        """Return the confidence of a face that needs a rotated camera, and its quarter turns."""
        rotated = _rotate(rgb, turns)
        shape = self._locator.find(rotated, whole_picture(rotated), seconds - self._origin_s)
        if shape is not None and plausible(shape):
            roll = math.remainder(unpose(shape)[0].roll - turns * math.pi / 2, math.tau)
            if abs(roll) >= _MAX_ROLL_RAD:
                return self._locator.confidence, -round(roll / (math.pi / 2)) % 4
        return -math.inf, 0


def _rotate(rgb: Image, quarter_turns: int) -> Image:
    if not quarter_turns:
        return rgb
    codes = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)
    return cast(Image, cv2.rotate(rgb, codes[quarter_turns - 1]))


class LiveReader(FaceReader):
    """Reads each sighting at once, and catches up with a new person when they are reported."""

    def __init__(self, profile: Profile) -> None:
        super().__init__(profile)
        self._history: deque[tuple[float, Shape]] = deque()

    def read_sighting(self, sighting: Sighting, tuning: Tuning) -> Face | None:
        seconds, shape, transform, change = sighting
        if change:
            self.switch_person(change.person)
            for earlier_s, earlier_shape in self._history:
                if earlier_s >= change.since_s:
                    self.read(earlier_shape, earlier_s, tuning)
        if shape is None:
            return None
        self._history.append((seconds, shape))
        while self._history[0][0] < seconds - MAX_DELAY_S:
            self._history.popleft()
        return transform.restore_pixels(self.read(shape, seconds, tuning))
