"""Making a clip of speech: by itself, or laid over a take."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from puppet.mpeg4 import (
    CHANNELS,
    DEFAULT_RATE,
    SHAPES,
    Caption,
    ClipData,
    Floats,
    VisemeSpan,
    frame_rate,
    low_level,
    shape_weights,
    smoothstep,
    trimmed,
    with_both_contours,
    with_shapes,
)
from puppet.mpeg4.resampling import at_times
from puppet.speech.lips import animate, spoken_over
from puppet.speech.lips.pauses import HANDED_BACK_AFTER_S, distances, phrases
from puppet.speech.timeline import Timeline, moved, viseme_spans, within

_RELAXES_S, _SPARSE_S = 0.5, 0.09


def speech_clip(timeline: Timeline, rate: Fraction) -> ClipData:
    frames = max(math.ceil(timeline.seconds * rate - 1e-6), 1)
    t = (np.arange(frames) / float(rate)).round(6)
    return _laid_over(
        ClipData(t, np.broadcast_to(0.0, (frames, len(CHANNELS))), np.zeros(frames, bool)),
        timeline,
        0,
    )


def speech_over(take: ClipData, timeline: Timeline, at_s: float) -> ClipData:
    """Start the speech this far into the take, which grows if the speech outlasts it."""
    take = replace(with_both_contours(take), drive=0.0, performed=None)
    start = float(trimmed(take).t[0]) + at_s
    end = start + timeline.seconds
    # In a trimmed take, `at_s` counts from the trim, which opens up to show all of the speech.
    trim = take.trim and (take.trim[0], max(take.trim[1], end))
    return _laid_over(
        replace(_filled(_lengthened(take, end), start, end), trim=trim), timeline, start
    )


def _laid_over(take: ClipData, timeline: Timeline, start: float) -> ClipData:
    t = take.t - start
    values, shapes = np.empty(take.values.shape), np.zeros((len(t), len(SHAPES)))
    unattended = _unattended(take)
    for rows, layer in animate(timeline, t):
        before = take.values[rows]
        performance = with_shapes(before, (shapes if take.shapes is None else take.shapes)[rows])
        face = spoken_over(performance, layer, unattended[rows])
        after = low_level(face)
        values[rows] = np.where(abs(after - before) > 1e-6, after.round(1), before)
        shapes[rows] = shape_weights(face).clip(0, 1).round(3)
    said = phrases(timeline, HANDED_BACK_AFTER_S) + start
    return replace(
        take,
        values=values,
        shapes=shapes,
        face=take.face | ((t >= 0) & (t <= timeline.seconds)),
        visemes=_merged(take.visemes, moved(viseme_spans(timeline), start), said),
        captions=_merged(take.captions, moved(timeline.captions, start), said),
    )


def _unattended(take: ClipData) -> Floats:
    """Return 1 where nobody has been performing for a moment, and 0 where somebody is."""
    seen = take.t[take.face]
    return smoothstep(0, _RELAXES_S, distances(np.column_stack([seen, seen]), take.t))


def _merged[Span: (Caption, VisemeSpan)](
    old: tuple[Span, ...], new: tuple[Span, ...], said: Floats
) -> tuple[Span, ...]:
    """What was said before gives way where the new speech has the mouth."""
    edges, spans = np.r_[-np.inf, said.ravel(), np.inf], list(new)
    for span in old:
        first, last = np.searchsorted(edges, span[:2], "right")
        free = edges[(first - 1) // 2 * 2 : last + last % 2].reshape(-1, 2).tolist()
        pieces = [piece for start, end in free for piece in within([span], start, end)]
        spans += sorted(pieces, key=lambda piece: piece.end - piece.start)[-1:]
    return tuple(sorted(s._replace(start=round(s.start, 4), end=round(s.end, 4)) for s in spans))


def _lengthened(take: ClipData, until: float) -> ClipData:
    """Add frames in which the face eases to rest, as it does when a tracker loses it."""
    rate = float(own if (own := frame_rate(take)) > 1 / _SPARSE_S else DEFAULT_RATE)
    since_s = np.arange(1, math.ceil((until - take.t[-1]) * rate - 1e-6)) / rate
    left = smoothstep(_RELAXES_S, 0, since_s)[:, None]
    return replace(
        take,
        t=np.r_[take.t, (take.t[-1] + since_s).round(6)],
        values=np.vstack([take.values, (take.values[-1] * left).round(1)]),
        shapes=None if take.shapes is None else np.vstack([take.shapes, take.shapes[-1] * left]),
        face=np.r_[take.face, np.zeros(len(left), bool)],
        others=tuple(_lengthened(other, until) for other in take.others),
        points={
            name: np.vstack([track, left * [np.nan, np.nan]]) for name, track in take.points.items()
        },
    )


def _filled(take: ClipData, start: float, end: float) -> ClipData:
    """Add frames where a take of a few key poses has too few to speak with."""
    grid = np.arange(start, end, float(1 / DEFAULT_RATE)).round(6)
    keys = np.r_[-np.inf, take.t, np.inf]
    after = np.searchsorted(keys, grid)
    gap = keys[after] - keys[after - 1]
    nearest = (keys[after] - grid).clip(max=grid - keys[after - 1])
    t = np.union1d(take.t, grid[(gap > _SPARSE_S) & (gap < np.inf) & (nearest > 0.01)])
    return take if len(t) == len(take.t) else at_times(take, t)
