"""The one type that speech passes through: what sounds when, and how loudly."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from puppet.mpeg4 import EXPRESSIONS, Caption, Floats, VisemeSpan
from puppet.speech.phones import SILENCE, VISEME_OF

LEVEL_STEP_S = 0.01


class Phone(NamedTuple):
    start: float
    end: float
    name: str  # one of `PHONES`
    stressed: bool = True  # as far as is known


class Mood(NamedTuple):
    start: float
    end: float
    name: str  # one of `EXPRESSIONS`


@dataclass(frozen=True, eq=False)
class Timeline:
    seconds: float
    phones: tuple[Phone, ...] = ()  # in order; the gaps between them are silent
    levels: Floats = field(default_factory=lambda: np.zeros(0))  # RMS, every `LEVEL_STEP_S`
    moods: tuple[Mood, ...] = ()
    captions: tuple[Caption, ...] = ()


def levels_of(samples: Floats, rate: int) -> Floats:
    starts = np.arange(0, len(samples) - 0.5, rate * LEVEL_STEP_S).astype(int)
    if not len(starts):
        return np.zeros(0)
    return np.sqrt(np.add.reduceat(samples**2, starts) / np.diff(starts, append=len(samples)))


def moved[Span: (Phone, Mood, Caption, VisemeSpan)](
    spans: Iterable[Span], by_s: float
) -> tuple[Span, ...]:
    return tuple(s._replace(start=s.start + by_s, end=s.end + by_s) for s in spans)


def within[Span: (Phone, Mood, Caption, VisemeSpan)](
    spans: Iterable[Span], start: float, end: float
) -> tuple[Span, ...]:
    clipped = (s._replace(start=max(s.start, start), end=min(s.end, end)) for s in spans)
    return tuple(span for span in clipped if span.end > span.start)


def moods_from(cues: list[tuple[float, str]], end: float) -> tuple[Mood, ...]:
    """Each cue's mood lasts until the next cue. A neutral face needs no span."""
    spans = (Mood(start, until, name) for (start, name), (until, _) in pairwise([*cues, (end, "")]))
    return tuple(mood for mood in spans if mood.name in EXPRESSIONS and mood.end > mood.start)


def cut(timeline: Timeline, seconds: float) -> Timeline:
    """Return the first so many seconds."""
    phones, moods = within(timeline.phones, 0, seconds), within(timeline.moods, 0, seconds)
    levels = timeline.levels[: round(seconds / LEVEL_STEP_S)]
    return Timeline(seconds, phones, levels, moods, within(timeline.captions, 0, seconds))


def joined(parts: list[tuple[float, Timeline]]) -> Timeline:
    """Return timelines as one, each from its given start. They are in order, and apart."""
    seconds = max((start + part.seconds for start, part in parts), default=0.0)
    levels = np.zeros(round(seconds / LEVEL_STEP_S) + 2)
    for start, part in parts:
        place = levels[round(start / LEVEL_STEP_S) :][: len(part.levels)]
        place[:] = part.levels[: len(place)]
    phones, moods, captions = (
        tuple(span for start, part in parts for span in moved(getattr(part, kind), start))
        for kind in ("phones", "moods", "captions")
    )
    return Timeline(seconds, phones, levels, moods, captions)


def viseme_spans(timeline: Timeline) -> tuple[VisemeSpan, ...]:
    phones = (phone for phone in timeline.phones if phone.name != SILENCE)
    return tuple(VisemeSpan(phone.start, phone.end, VISEME_OF[phone.name]) for phone in phones)
