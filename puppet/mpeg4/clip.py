"""A performance over time."""

import zlib
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puppet.errors import PuppetError
from puppet.mpeg4.emotions import Emotions
from puppet.mpeg4.faps import Floats
from puppet.mpeg4.frame import Frame, with_shapes
from puppet.mpeg4.lips import CONTOURS

DEFAULT_RATE = Fraction(30)
MAX_FACES = 4
MAX_DEFAULT_RATE = 60
MAX_SECONDS, MAX_BYTES = 24 * 3600, 2**30
SOURCE_RATE_KEY = "source_fps"  # in `extras`: the rate of a sparse .fap, which it is saved at again
MAX_GENERATED_FRAMES = 1_000_000
_MAX_STEP_S = 0.18
_MAX_IRREGULAR_STEP_S = 0.045
_NTSC_RATES = [Fraction(rate * 1000, 1001) for rate in (24, 30, 60)]


class VisemeSpan(NamedTuple):
    """When a phone sounds, on the clock of a clip's `t`."""

    start: float
    end: float
    viseme: int  # as MPEG-4 numbers them: 0 is none, and 1 the first of `VISEMES`


class Caption(NamedTuple):
    start: float
    end: float
    text: str


class AudioReference(NamedTuple):
    """The audio that a clip's file names."""

    name: str
    digest: str = ""  # SHA-256, which clips from 0.5.0 lack
    problem: str = ""  # why the audio is not attached


@dataclass(frozen=True, eq=False)
class ClipData:
    t: Floats  # seconds, increasing
    values: Floats  # frames x channels, before weights
    face: NDArray[np.bool_]
    points: dict[str, Floats] = field(default_factory=dict)  # frames x 2, NaN without a face
    weights: dict[str, float] = field(default_factory=dict)
    sound: Path | None = None
    sound_start: float = 0.0  # the time in the sound's file at which `t` is zero
    sound_draft: object = None  # for a sound that has no home yet: what keeps its file alive
    audio_reference: AudioReference | None = None
    path: Path | None = None  # the .json that it was read from
    sources: tuple[Path, ...] = ()  # of it or its sound, which no output may replace
    shapes: Floats | None = None  # frames x SHAPES: the part of `values` that has a name
    visemes: tuple[VisemeSpan, ...] = ()
    captions: tuple[Caption, ...] = ()
    trim: tuple[float, float] | None = None  # the first and last time that exports show
    emotions: Emotions | None = None  # once they have been read
    drive: float = 0.0  # how far clean expressions have replaced the performer's own in `values`
    performed: ClipData | None = None  # the frames before that
    others: tuple[ClipData, ...] = ()  # more faces, at the same times
    extras: dict[str, Any] = field(default_factory=dict)  # other keys of its file, kept as they are


def frame_at(clip: ClipData, seconds: float) -> Frame:
    """Interpolate between the two nearest frames, and hold the ends."""
    after = min(int(np.searchsorted(clip.t, seconds)), len(clip.t) - 1)
    before = max(after - 1, 0)
    gap = clip.t[after] - clip.t[before]
    share = min(max((seconds - clip.t[before]) / gap, 0), 1) if gap else 0

    def between(rows: Floats) -> Floats:
        return rows[before] + (rows[after] - rows[before]) * share

    face = bool(clip.face[after if share > 0.5 else before])
    if clip.shapes is None:
        return Frame(between(clip.values), face=face)
    return with_shapes(between(clip.values), between(clip.shapes), face)


def frame_rate(clip: ClipData, most: int = MAX_DEFAULT_RATE) -> Fraction:
    """Return the steady rate that best shows the clip."""
    if len(clip.t) < 2 or has_key_poses(clip):
        return DEFAULT_RATE
    rate = min(1 / float(_select_regular_steps(clip).mean()), most)
    return min([Fraction(max(round(rate), 1)), *_NTSC_RATES], key=lambda known: abs(known - rate))


def has_key_poses(clip: ClipData) -> bool:
    """Say whether the frames are poses to interpolate between, and not samples at a rate."""
    if len(clip.t) < 2:
        return False
    steps = _select_regular_steps(clip)
    is_irregular = steps.sum() < (clip.t[-1] - clip.t[0]) / 2
    return bool(steps.mean() > (_MAX_IRREGULAR_STEP_S if is_irregular else _MAX_STEP_S))


def _select_regular_steps(clip: ClipData) -> Floats:
    """Dropped frames would bias the mean, and rounded timestamps the median."""
    steps = np.diff(clip.t)
    median = np.median(steps)
    regular = steps[abs(steps - median) <= 0.3 * median]
    return regular if len(regular) else np.array([median])


def duration(clip: ClipData) -> float:
    """Return the seconds from the first frame to the end of the last."""
    return float(clip.t[-1] - clip.t[0] + 1 / frame_rate(clip, 1000))


def frame_count(clip: ClipData, rate: Fraction) -> int:
    """Raise `PuppetError` if a few frames far apart would become more than memory holds."""
    count = max(round(duration(clip) * rate), 1)
    if has_key_poses(clip):  # the last pose is reached at any rate
        count = max(count, int((clip.t[-1] - clip.t[0]) * float(rate) + 1e-3) + 1)
    if count > (max_count := max(MAX_GENERATED_FRAMES, 2 * len(clip.t))):
        raise PuppetError(
            f"{duration(clip) / 3600:.1f} hours at {float(rate):g} frames a second is {count:,}"
            f" frames, and the limit for this clip is {max_count:,}. Use --end, or a lower --fps"
        )
    return count


def trimmed(clip: ClipData) -> ClipData:
    """Return only the frames within the trim, and at least one. Their times do not change."""
    if clip.trim is None:
        return clip
    first, last = np.searchsorted(clip.t, [clip.trim[0] - 1e-6, clip.trim[1] + 1e-6]).tolist()
    first = min(first, len(clip.t) - 1)
    kept = slice(first, max(last, first + 1))
    return replace(
        clip,
        t=clip.t[kept],
        values=clip.values[kept],
        face=clip.face[kept],
        points={name: track[kept] for name, track in clip.points.items()},
        shapes=None if clip.shapes is None else clip.shapes[kept],
        others=tuple(trimmed(replace(other, trim=clip.trim)) for other in clip.others),
        trim=None,
        drive=0.0,
        performed=None,
    )


def is_fine(clip: ClipData) -> bool:
    """Say whether it has hundredths. ARKit's shapes need them, and tenths do for all else."""
    return any((abs(column * 10 - (column * 10).round()) > 0.05).any() for column in clip.values.T)


def blocks(frames: int, size: int = 4096) -> list[slice]:
    """Return the rows of a long clip in pieces, so that working on it takes little more room."""
    return [slice(first, first + size) for first in range(0, frames, size)]


def checksum(clip: ClipData) -> int:
    """Return a number that changes when the frames are edited."""
    total = 0
    for column in (clip.t, *clip.values.T):
        total = zlib.crc32((column + 0.0).data, total)  # adding zero makes -0.0 the same as 0.0
    return total


def with_both_contours(clip: ClipData) -> ClipData:
    """Some files move only the lips' outer contour, or only the inner. The other then follows."""
    inner, outer = np.asarray(clip.values.any(axis=0))[CONTOURS].any(axis=1)
    if inner == outer:
        return clip
    values = clip.values.copy()
    values[:, CONTOURS[int(inner)]] = values[:, CONTOURS[int(outer)]]
    return replace(clip, values=values)
