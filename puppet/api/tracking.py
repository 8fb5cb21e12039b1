"""Tracking videos and photos."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from puppet.api.clip import Clip
from puppet.api.driving import as_made_by, driven, settled_drive
from puppet.api.look import FilePath
from puppet.api.progress import progress_bar
from puppet.formats.clip_audio import copy_source_audio
from puppet.mpeg4 import ClipData
from puppet.vision.expression.ranges import shown_examples
from puppet.vision.recordings import resting_face, track_recording
from puppet.vision.shape import Shape
from puppet.vision.sources import Picture, VideoFile, read_ahead
from puppet.vision.tracker import check_faces, given_profile, make_locator


def track(
    video: FilePath,
    *,
    tracker: str = "neural",
    profile: FilePath | None = None,
    points: bool = False,
    faces: int = 1,
    drive: str | float = "faps",
    progress: bool = False,
) -> Clip:
    """Return what the largest face in a video or photo does, or several faces."""
    clip = track_file(video, tracker, profile, points, faces, drive, progress)
    return Clip.of(copy_source_audio(clip))


def track_file(
    video: FilePath,
    tracker: str = "neural",
    profile: FilePath | None = None,
    points: bool = False,
    faces: int = 1,
    drive: str | float = "faps",
    progress: bool = False,
) -> ClipData:
    """As `track`, but the audio stays in the video, for a caller that saves the clip at once."""
    check_faces(faces, profile)
    amount = settled_drive(drive)
    source, person = VideoFile(Path(video)), given_profile(profile)
    locator = make_locator(tracker)
    with closing(_pictures(source, "Tracking", progress)) as pictures:
        clip = track_recording(source.path, pictures, locator, faces, person, points)
    clip = _in_stored_pixels(clip, source.stretch)
    clip = driven(as_made_by(clip, shown_examples(person)), amount)
    path = source.path.resolve()
    return replace(clip, sound=path if source.has_sound else None, sources=(path,))


def measure_resting_face(video: Path, tracker: str, progress: bool) -> Shape:
    source, locator = VideoFile(video), make_locator(tracker)
    with closing(_pictures(source, "Calibrating", progress)) as pictures:
        return resting_face(source.path, pictures, locator)


def _in_stored_pixels(clip: ClipData, stretch: tuple[float, ...]) -> ClipData:
    points = {name: (track / stretch).round(2) for name, track in clip.points.items()}
    others = tuple(_in_stored_pixels(other, stretch) for other in clip.others)
    return replace(clip, points=points, others=others)


def _pictures(source: VideoFile, job: str, progress: bool) -> Generator[Picture]:
    with progress_bar(job, source.duration, progress) as bar, closing(read_ahead(source)) as ahead:
        start = None
        for picture in ahead:
            start = picture.seconds if start is None else start
            bar.update(min(picture.seconds - start, source.duration) - bar.n)
            yield picture
