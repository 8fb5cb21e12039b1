"""Tracking a whole file, where the resting face can be learned before the first frame is read."""

from array import array
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from puppet.errors import PuppetError
from puppet.mpeg4 import ClipData, Take
from puppet.vision.easing import Easing
from puppet.vision.expression import FaceReader
from puppet.vision.identity import MAX_DELAY_S
from puppet.vision.keyframes import Locator
from puppet.vision.pipeline import LandmarkPipeline, Sighting
from puppet.vision.profile import is_restful
from puppet.vision.shape import POINTS, Shape
from puppet.vision.sources import Picture
from puppet.vision.tuning import Profile

STUDY_S = 30.0  # from each person's first face


class _Performer:
    """Reads one seat, far enough behind the tracker to know whose face each frame shows."""

    def __init__(self, profile: Profile, points: bool) -> None:
        self._reader, self._easing, self._take = FaceReader(profile), Easing(), Take()
        self._pixels = array("d") if points else None
        self._pending: deque[Sighting] = deque()
        self._needs_study = profile.rest is None
        self._first_face_s: float | None = None

    def add(self, sighting: Sighting) -> None:
        if change := sighting.change:
            self._read_until(change.since_s)
            is_new = self._reader.switch_person(change.person)
            self._needs_study |= is_new and self._reader.profile.rest is None
            self._first_face_s = change.since_s
        self._pending.append(sighting)
        if self._first_face_s is None and sighting.shape is not None:
            self._first_face_s = sighting.seconds
        settled_s = sighting.seconds - MAX_DELAY_S
        if (
            not self._needs_study
            or self._first_face_s is None
            or settled_s > self._first_face_s + STUDY_S
        ):
            self._read_until(settled_s)

    def finish(self) -> ClipData:
        self._read_until(np.inf)
        named = {}
        if self._pixels is not None:
            tracks = np.array(self._pixels).reshape(-1, len(POINTS), 2).round(2).swapaxes(0, 1)
            named = dict(zip(POINTS, tracks, strict=True))
        return replace(self._take.clip(), points=named, sound_start=self._take.start)

    def _read_until(self, end_s: float) -> None:
        sightings = []
        while self._pending and self._pending[0].seconds < end_s:
            sightings.append(self._pending.popleft())
        if self._needs_study and any(sighting.shape is not None for sighting in sightings):
            self._reader.study(sighting[:2] for sighting in sightings)
            self._needs_study = False
        for seconds, shape, transform, _ in sightings:
            face = None if shape is None else self._reader.read(shape, seconds)
            self._take.add(seconds, self._easing.frame(face, seconds))
            if self._pixels is not None:
                missing = np.full(2 * len(POINTS), np.nan)
                pixels = missing if face is None else transform.restore_pixels(face).pixels
                self._pixels.extend(pixels.ravel().tolist())


def track_recording(
    path: Path,
    pictures: Iterable[Picture],
    locator: Locator,
    face_count: int,
    profile: Profile,
    points: bool,
) -> ClipData:
    pipeline = LandmarkPipeline(locator, face_count)
    performers = [_Performer(profile, points) for _ in range(face_count)]
    for rgb, seconds in pictures:
        for performer, sighting in zip(performers, pipeline.update(rgb, seconds), strict=True):
            performer.add(sighting)
    first, *others = clips = [performer.finish() for performer in performers]
    if not any(clip.face.any() for clip in clips):
        raise PuppetError(f"{path}: no face was found in it")
    return replace(first, others=tuple(others))


def resting_face(path: Path, pictures: Iterable[Picture], locator: Locator) -> Shape:
    """Return that of the first person in the recording."""
    pipeline, shapes = LandmarkPipeline(locator, 1), list[tuple[float, Shape]]()
    for rgb, seconds in pictures:
        _, shape, _, change = pipeline.update(rgb, seconds)[0]
        if change and change.person:
            shapes = [earlier for earlier in shapes if earlier[0] < change.since_s]
            break
        if shape is not None:
            shapes.append((seconds, shape))
        if shapes and seconds - shapes[0][0] > STUDY_S:
            break
    if not shapes:
        raise PuppetError(f"{path}: no face was found in it")
    reader = FaceReader(posed=True)
    reader.study(shapes)
    if not is_restful(reader.rest):
        raise PuppetError(f"{path}: the face is not at rest. Look at the camera, with open eyes")
    return reader.rest
