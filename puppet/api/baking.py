"""A clip as every file but its own shows it: trimmed, at a steady rate, and weighted."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from puppet.api.look import MAX_FPS
from puppet.errors import PuppetError
from puppet.mpeg4 import ClipData, blocks, channel_weights, duration, frame_rate, with_both_contours
from puppet.mpeg4.clip import SOURCE_RATE_KEY, has_key_poses
from puppet.mpeg4.weighting import shapes_weighted, weighted


def check_span(start: float | None, end: float | None) -> None:
    for name, seconds in (("start", start), ("end", end)):
        if seconds is not None and not 0 <= seconds < np.inf:
            raise PuppetError(f"{name} {seconds:g}: it must be seconds from the clip's first frame")
    if end is not None and end <= (start or 0):
        raise PuppetError(f"end {end:g}: it must come after the start")


def spanned(clip: ClipData, start: float | None, end: float | None) -> ClipData:
    """Each that is given takes the place of that end of the clip's trim."""
    check_span(start, end)
    if start is None and end is None:
        return clip
    zero, (first, last) = float(clip.t[0]), clip.trim or clip.t[[0, -1]].tolist()
    if start is not None and start >= duration(clip):
        raise PuppetError(f"start {start:g}: the clip is only {duration(clip):.2f} s long")
    first = first if start is None else zero + start
    # The frame at the end itself is the first that is left out.
    last = last if end is None else zero + end - 1e-4
    if last < first:  # the trim that it had lies wholly outside
        first, last = (zero, last) if start is None else (first, max(float(clip.t[-1]), first))
    return replace(clip, trim=(first, last))


def steady_rate(clip: ClipData) -> Fraction:
    """Return the rate that keeps every frame of a clip that has one."""
    match clip.extras.get(SOURCE_RATE_KEY):
        case int(rate) | float(rate) if 0.01 <= rate <= MAX_FPS:
            return Fraction(rate).limit_denominator(100)
    usual = frame_rate(clip, MAX_FPS)
    steps = np.diff(clip.t)
    if (
        len(steps)
        and not has_key_poses(clip)
        and np.ptp(steps) < 1e-5
        and abs(float(steps.mean()) * usual - 1) > 1e-4
    ):
        return (
            min(Fraction(1 / float(steps.mean())).limit_denominator(100), Fraction(MAX_FPS))
            or usual
        )
    return usual


def with_weights_baked(clip: ClipData) -> ClipData:
    """Puppet's limits are left out, because the program that plays it has a face of its own."""
    if all(weight == 1 for weight in clip.weights.values()):
        return clip
    clip = with_both_contours(clip)
    values, weights = np.empty_like(clip.values), channel_weights(clip.weights)
    for rows in blocks(len(values)):
        values[rows] = weighted(clip.values[rows], weights).round(1)
    shapes = None if clip.shapes is None else shapes_weighted(clip.shapes, clip.weights)
    return replace(clip, values=values, shapes=shapes, weights={})
