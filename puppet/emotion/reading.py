"""The expressions in a whole clip."""

from collections import defaultdict

import numpy as np

from puppet.emotion.cues import cues_of, winks_in
from puppet.emotion.recogniser import HOLD_S, Person, Recogniser
from puppet.mpeg4 import (
    EXPRESSIONS,
    NEUTRAL,
    VISEMES,
    ClipData,
    Emotions,
    EmotionSpan,
    Floats,
    checksum,
    with_both_contours,
)

_DOMINANT = 0.2  # of the time that a face is seen
_IN_A_STILL = 0.1  # of the usual onset, which must stay above the movements of speech
_NAMED, _PRESETS = 0.4, np.array([*EXPRESSIONS.values()])


def current_emotions(clip: ClipData) -> Emotions:
    """Return those that the clip has, unless it has been edited since they were read."""
    if clip.emotions and clip.emotions.checksum == checksum(clip):
        return clip.emotions
    return read_emotions(clip)


def read_emotions(clip: ClipData, person: Person | None = None) -> Emotions:
    values, recogniser = _as_meant(clip), Recogniser(person)
    every = cues_of(values)
    cues = [row if seen else None for row, seen in zip(every, clip.face, strict=True)]
    frames = list(zip(clip.t.tolist(), cues, winks_in(values).tolist(), strict=True))
    first, last = frames[0][0], frames[-1][0]
    if last - first < HOLD_S:  # a photo is held for as long as one looks
        frames.append((last + HOLD_S, *frames[-1][1:]))
        recogniser.onset *= _IN_A_STILL
    ended = [recogniser.update(*frame) for frame in frames]
    spans = tuple(
        EmotionSpan._make([*np.clip(span[:3], first, last).round(6).tolist(), span.emotion])
        for span in filter(None, (*ended, recogniser.finish()))
    )
    return Emotions(spans, _dominant(clip, spans, np.linalg.norm(every, axis=1)), checksum(clip))


def _as_meant(clip: ClipData) -> Floats:
    """An expression that was asked for by name is that one, however much of it speech hides."""
    values = with_both_contours(clip).values
    if clip.shapes is None:
        return values
    named = clip.shapes[:, len(VISEMES) :]
    return np.where(named.max(axis=1, keepdims=True) > _NAMED, named @ _PRESETS, values)


def _dominant(clip: ClipData, spans: tuple[EmotionSpan, ...], sizes: Floats) -> str:
    """Return the one that there is most of, counting both its length and its strength."""
    amounts: dict[str, float] = defaultdict(float)
    for start, _, end, emotion in spans:
        first, last = np.searchsorted(clip.t, (start - 1e-6, end))
        amounts[emotion] += float(sizes[first : last + 1].mean()) * (end - start)
    shown_s, seen_s = sum(span.end - span.start for span in spans), np.diff(clip.t) @ clip.face[1:]
    return (
        max(amounts, key=amounts.__getitem__)
        if spans and shown_s >= _DOMINANT * seen_s
        else NEUTRAL
    )
