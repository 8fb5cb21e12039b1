"""A clip at other times."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from puppet.mpeg4.arkit import splice_channels
from puppet.mpeg4.clip import ClipData, frame_count, is_fine
from puppet.mpeg4.contacts import contacts_in
from puppet.mpeg4.faps import Floats

_SAME_FRAME = 0.01  # of a step, since times are stored rounded


def at_times(clip: ClipData, t: Floats) -> ClipData:
    """Interpolate between the nearest frames, and hold the ends."""
    place = np.interp(t, clip.t, np.arange(len(clip.t)))
    place = np.where(abs(place - place.round()) < _SAME_FRAME, place.round(), place)

    def between(rows: Floats) -> Floats:
        before, result = rows[np.floor(place).astype(int)], rows[np.ceil(place).astype(int)]
        result -= before
        result *= (place % 1)[:, None]
        result += before
        return result

    return replace(
        clip,
        t=t,
        values=between(clip.values),
        shapes=None if clip.shapes is None else between(clip.shapes),
        face=clip.face[place.round().astype(int)],
        points={name: between(track) for name, track in clip.points.items()},
        performed=clip.performed and at_times(clip.performed, t),
        others=tuple(at_times(other, t) for other in clip.others),
    )


def resampled(clip: ClipData, rate: Fraction) -> ClipData:
    """The frame nearest to each blink and closing of the lips shows it whole."""
    frames = frame_count(clip, rate)
    t = (clip.t[0] + np.arange(frames) / float(rate)).round(6)
    if len(t) == len(clip.t) and abs(t - clip.t).max() < _SAME_FRAME / rate:
        return clip
    result = at_times(replace(clip, others=(), performed=None), t)
    for sources, channels, shapes in contacts_in(clip):
        nearest = ((clip.t[sources] - t[0]) * float(rate)).round().clip(0, frames - 1).astype(int)
        spliced = splice_channels(result.values[nearest], clip.values[sources], channels)
        result.values[nearest] = spliced
        if clip.shapes is not None and result.shapes is not None:
            result.shapes[np.ix_(nearest, shapes)] = clip.shapes[np.ix_(sources, shapes)]
    result.values.round(1 + is_fine(clip), result.values)
    return replace(
        result,
        shapes=None if result.shapes is None else result.shapes.round(3),
        performed=clip.performed and resampled(clip.performed, rate),
        others=tuple(resampled(other, rate) for other in clip.others),
    )
