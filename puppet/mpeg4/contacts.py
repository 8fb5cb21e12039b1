"""The moments when lips or lids touch, which no frame rate may step over."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4.clip import ClipData
from puppet.mpeg4.faps import CHANNELS, Floats
from puppet.mpeg4.frame import SHAPES
from puppet.mpeg4.lids import LOWER_LIDS, UPPER_LIDS, lid_closures
from puppet.mpeg4.lips import IN_MOUTH, lip_gaps
from puppet.mpeg4.shapes import VISEMES

LIPS_MEET, LIP_ON_TEETH = 1, 2  # visemes
_SHUT_LIDS, _SHUT_LIPS = 0.7, 45.0  # a closure, and a gap in MNS units
_BRIEF_S = 1.0  # every rate shows a longer one
_IS_VISEME = np.array([name in VISEMES for name in SHAPES])


class Contacts(NamedTuple):
    frames: NDArray[np.intp]  # that best show each, in order
    channels: NDArray[np.bool_]  # which make it
    shapes: NDArray[np.bool_]


def contacts_in(clip: ClipData) -> list[Contacts]:
    """Where two kinds fall on one frame, the later wins."""
    gaps, closures = lip_gaps(clip.values)[:, 0], lid_closures(clip.values)
    found = [
        Contacts(
            _deepest(clip.t, -closure, closure > _SHUT_LIDS),
            np.isin(np.arange(len(CHANNELS)), lids),
            np.zeros(len(SHAPES), bool),
        )
        for closure, *lids in zip(closures.T, UPPER_LIDS, LOWER_LIDS, strict=True)
    ]
    unspoken = np.ones(len(gaps), bool)
    for first, last in np.searchsorted(clip.t, np.reshape([s[:2] for s in clip.visemes], (-1, 2))):
        unspoken[max(first - 1, 0) : last + 1] = False
    closings = _deepest(clip.t, gaps, gaps < _SHUT_LIPS)
    teeth = gaps if clip.shapes is None else -clip.shapes[:, LIP_ON_TEETH - 1]
    mouths = (
        closings[unspoken[closings]],
        _spoken(clip, LIP_ON_TEETH, teeth),
        _spoken(clip, LIPS_MEET, gaps),
    )
    return found + [Contacts(frames, IN_MOUTH, _IS_VISEME) for frames in mouths]


def _deepest(t: Floats, amiss: Floats, touching: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the closest frame of each brief run of touching ones, or the middle one of equals."""
    runs = np.flatnonzero(np.diff(touching, prepend=False, append=False)).reshape(-1, 2)
    runs = runs[(t[runs[:, 1] - 1] - t[runs[:, 0]] < _BRIEF_S) & ~touching.all()]
    bests = (
        start + np.flatnonzero(amiss[start:end] == amiss[start:end].min()) for start, end in runs
    )
    return np.array([best[len(best) // 2] for best in bests], np.intp)


def _spoken(clip: ClipData, viseme: int, amiss: Floats) -> NDArray[np.intp]:
    """Return the frame that best shows each span of a viseme."""
    spans = np.reshape([span[:2] for span in clip.visemes if span.viseme == viseme], (-1, 2))
    frames = []
    for middle, (first, last) in zip(
        spans.mean(axis=1), np.searchsorted(clip.t, spans), strict=True
    ):
        near = slice(max(first - 1, 0), last + 1)
        frames.append(near.start + np.lexsort((abs(clip.t[near] - middle), amiss[near]))[0])
    return np.sort(np.array(frames, np.intp))
