"""The public clip: a thin front over the numpy-only data."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puppet.api.baking import spanned
from puppet.api.calibration import apply_profile, mark_uncalibrated
from puppet.api.driving import driven, settled_drive
from puppet.api.export import check_outputs, export
from puppet.api.fap_columns import FapColumns
from puppet.api.look import FilePath, Look
from puppet.api.scene import Scene
from puppet.emotion.reading import current_emotions
from puppet.errors import PuppetError
from puppet.formats import check_input, clip_from_columns, read_clip
from puppet.formats.clip_audio import attach_audio, copy_source_audio
from puppet.formats.fap import read_fap
from puppet.formats.livelink_csv import read_livelink
from puppet.mpeg4 import (
    Caption,
    ClipData,
    Emotions,
    EmotionSpan,
    Floats,
    VisemeSpan,
    duration,
    settled_weights,
)

READERS = {".json": read_clip, ".fap": read_fap, ".csv": read_livelink}


class Clip:
    """A performance: the time of each frame, and a column of values for each FAP."""

    def __init__(self, t: ArrayLike, faps: Mapping[str, ArrayLike]) -> None:
        columns = {name: np.asarray(column).tolist() for name, column in faps.items()}
        self.data = clip_from_columns({"t": np.asarray(t).tolist(), "faps": columns})

    @classmethod
    def of(cls, data: ClipData) -> Clip:
        clip = cls.__new__(cls)
        clip.data = data
        return clip

    def __len__(self) -> int:
        return len(self.t)

    def __repr__(self) -> str:
        return f"<Clip of {len(self)} frames, {self.duration:.2f} s>"

    @property
    def t(self) -> Floats:
        return self.data.t

    @property
    def duration(self) -> float:
        return duration(self.data)

    @property
    def face(self) -> NDArray[np.bool_]:
        """Whether a face was seen in each frame."""
        return self.data.face

    @property
    def faps(self) -> dict[str, Floats]:
        """Each FAP's values before weights. Change or assign a column to edit the clip."""
        return FapColumns(self.data.values)

    @property
    def points(self) -> Mapping[str, Floats]:
        return self.data.points

    @property
    def weights(self) -> dict[str, float]:
        return self.data.weights

    @property
    def sound(self) -> Path | None:
        if (reference := self.data.audio_reference) and reference.problem:
            warnings.warn(reference.problem, stacklevel=2)
        return self.data.sound

    @property
    def visemes(self) -> tuple[VisemeSpan, ...]:
        """The start, end and viseme of each phone that is spoken."""
        return self.data.visemes

    @property
    def captions(self) -> tuple[Caption, ...]:
        return self.data.captions

    @property
    def emotions(self) -> tuple[EmotionSpan, ...]:
        """The start, apex, end and name of each expression that the face shows."""
        return self._emotions().spans

    @property
    def emotion(self) -> str:
        """The dominant expression, or neutral."""
        return self._emotions().dominant

    def _emotions(self) -> Emotions:
        emotions = current_emotions(self.data)
        self.data = replace(self.data, emotions=emotions)
        return emotions

    @property
    def others(self) -> list[Clip]:
        """The other faces, where several were tracked."""
        return [Clip.of(other) for other in self.data.others]

    @property
    def trim(self) -> tuple[float, float] | None:
        """The first and last of `t` that every file but a .json shows."""
        return self.data.trim

    def save(
        self,
        *paths: FilePath,
        weights: Mapping[str, float] | None = None,
        drive: str | float | None = None,
        start: float | None = None,
        end: float | None = None,
        progress: bool = False,
        overwrite: bool = False,
        **look: Any,
    ) -> None:
        """Write the clip in the format of each extension.

        `weights` and `drive` replace the clip's own, and `start` and `end` its trim.
        With `overwrite`, an output may replace a file of another kind.
        The other options are `avatar`, `size`,
        `fps`, `mirror`, `background`, `style`, `skin`, `hair`, `eyes` and `partners`.
        """
        if not np.isfinite(self.data.values).all():
            raise PuppetError("the clip holds a value that is not a finite number")
        merged = settled_weights(self.weights) | settled_weights(weights or {})
        data = self.data if drive is None else driven(self.data, settled_drive(drive))
        data = replace(spanned(data, start, end), weights=merged)
        outputs, scene = [Path(path) for path in paths], Scene(Look(**look))
        check_outputs(outputs, scene, [data.sound, *data.sources], overwrite)
        export(data, outputs, scene, progress, overwrite)


def load(path: FilePath, *, profile: FilePath | None = None, sound: FilePath | None = None) -> Clip:
    """Read a clip from a file.

    A `profile` calibrates it, and reads its expressions as that person's. `sound` is a recording
    to attach, in place of the one that it names.
    """
    path = Path(path)
    if (read := READERS.get(path.suffix.lower())) is None:
        check_input(path)
        raise PuppetError(
            f"{path}: not a clip ({', '.join(READERS)}). For a video, use `puppet track`"
        )
    clip = read(path)
    if read is not read_clip:  # saving a .json over itself loses nothing, but any other would
        clip = mark_uncalibrated(replace(clip, sources=(path.resolve(),)))
    if sound is not None:
        clip = copy_source_audio(attach_audio(clip, Path(sound)))
    if profile is None:
        return Clip.of(clip)
    from puppet.vision.profile import load_profile

    return Clip.of(apply_profile(clip, load_profile(Path(profile))))
