"""Playing a take back: its place, its trim, and its sound."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from puppet.api.clip import load
from puppet.api.driving import driven
from puppet.errors import PuppetError
from puppet.formats.sound import check_sound, read_samples
from puppet.mpeg4 import ClipData, Floats, Frame, Playhead, duration
from puppet.mpeg4.lips import lip_gaps
from puppet.speech.live.output import Output
from puppet.speech.voices import RATE

BARS = 160
_AHEAD_S = 1.0


@dataclass(frozen=True, eq=False)
class Loaded:
    clip: ClipData
    sound: Floats  # from the first frame, in half floats
    problems: list[str]


def load_take(path: Path) -> Loaded:
    with warnings.catch_warnings(record=True) as caught:
        clip, sound = load(path).data, np.zeros(0, np.float16)
    problems = [str(warning.message) for warning in caught]
    if clip.audio_reference and clip.audio_reference.problem:
        problems.append(f"The take is silent. {clip.audio_reference.problem}")
    try:
        if clip.sound and check_sound(clip.sound):
            blocks = read_samples(clip.sound, clip.sound_start + clip.t[0], duration(clip), RATE, 1)
            sound = np.concatenate([sound, *(block[0].astype(np.float16) for block in blocks)])
    except PuppetError as error:
        problems.append(f"The take is silent. {error}")
    return Loaded(clip, sound, problems)


class Review:
    """Times count from the take's first frame. While it plays, the sound's clock leads."""

    def __init__(self, path: Path, loaded: Loaded, device: str | None) -> None:
        self.path, self.clip, self._sound = path, loaded.clip, loaded.sound
        t = self.clip.t
        self.length = max(float(t[-1] - t[0]), 1e-3)
        first, last = float(t[0]), float(t[-1])
        ends = self.clip.trim or (first, last)
        self.start, self.end = (min(max(end - first, 0.0), self.length) for end in ends)
        self.weights, self.place, self.loop = dict(self.clip.weights), self.start, True
        self.stored_trim, self.stored_weights = self.trim, self.edited().weights
        self.stored_drive = self.clip.drive
        self._make_feeds()
        self.activity = _activity(self.clip)
        self._output = Output(device) if len(self._sound) else None
        self._zero: float | None = None  # the clock's time at the take's start, while it plays
        self._sent, self._now = 0, 0.0
        self.has_audio, self.is_muted, self.is_audio_requested = bool(self._output), False, False

    def set_muted(self, is_muted: bool, now: float) -> None:
        if is_muted != self.is_muted:
            self.is_muted = is_muted
            if self.playing:  # which drops the audio that is queued
                self.play(now)

    def set_drive(self, amount: float) -> None:
        if amount != self.clip.drive:
            self.clip = driven(self.clip, amount)
            self._make_feeds()

    def _make_feeds(self) -> None:
        self.feeds = [_Feed(self, face) for face in (self.clip, *self.clip.others)]

    @property
    def playing(self) -> bool:
        return self._zero is not None

    @property
    def trim(self) -> tuple[float, float] | None:
        first = float(self.clip.t[0])
        whole = self.start <= 0 and self.end >= self.length - 1e-3
        return None if whole else (round(first + self.start, 6), round(first + self.end, 6))

    def edited(self) -> ClipData:
        weights = {name: weight for name, weight in self.weights.items() if weight != 1}
        return replace(self.clip, trim=self.trim, weights=weights)

    def play(self, now: float) -> None:
        self.pause()
        if not self.start <= self.place < self.end:
            self.place = self.start
        self._sent = round(self.place * RATE)
        self._zero = (self._send() if self._output else now) - self.place

    def pause(self) -> None:
        self._zero = None
        if self._output:
            self._output.clear()

    def seek(self, seconds: float) -> None:
        self.pause()
        self.place = min(max(seconds, 0), self.length)

    def trim_to(self, start: float, end: float) -> None:
        moved = start if start != self.start else end
        self.start = min(max(start, 0), self.end)
        self.end = max(min(end, self.length), self.start)
        self.seek(min(max(moved, self.start), self.end))

    def advance(self, now: float) -> None:
        if self._zero is None or now == self._now:
            return
        self._now = now
        if self._output and self._output.waiting_s < _AHEAD_S:
            self._send()
        clock = self._output.heard_s if self._output else now
        self.place = max(clock - self._zero, self.place)
        if self.place >= self.end - 1e-3:
            self.seek(self.end)
            if self.loop and self.end > self.start + 0.01:
                self.play(now)

    def close(self) -> None:
        if self._output:
            self._output.close()

    def _send(self) -> float:
        assert self._output
        piece = self._sound[
            self._sent : min(self._sent + round(2 * _AHEAD_S * RATE), round(self.end * RATE))
        ]
        self._sent += len(piece)
        return self._output.play(piece.astype(np.float32) * (not self.is_muted))


class _Feed:
    ended = False

    def __init__(self, review: Review, face: ClipData) -> None:
        self._review, self._playhead, self._first = review, Playhead(face), float(face.t[0])

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        self._review.advance(now)
        return [(now, self._playhead.frame(self._first + self._review.place))]


def _activity(clip: ClipData) -> Floats:
    """Return how open the mouth is along the take, from 0 to 1, to find one's way by."""
    starts = np.searchsorted(clip.t, np.linspace(clip.t[0], clip.t[-1], BARS, endpoint=False))
    return np.sqrt(np.maximum.reduceat(lip_gaps(clip.values)[:, 0], starts).clip(0, 900) / 900)
