"""Recognising a clip's expressions, and letting them drive it."""

from dataclasses import replace

import numpy as np

from puppet.emotion.reading import current_emotions, read_emotions
from puppet.errors import PuppetError
from puppet.mpeg4 import (
    EXPRESSIONS,
    NEUTRAL,
    SHAPES,
    ClipData,
    Example,
    blocks,
    checksum,
    low_level,
    shape_weights,
    with_both_contours,
    with_shapes,
)
from puppet.mpeg4.lips import lip_gaps

DRIVES = {"faps": 0.0, "emotion": 1.0}


def settled_drive(drive: str | float) -> float:
    try:
        amount = float(DRIVES.get(str(drive).strip().lower(), drive))
    except TypeError, ValueError:
        amount = -1
    if not 0 <= amount <= 1:
        raise PuppetError(f"drive {drive}: it must be faps, emotion, or a blend from 0 to 1")
    return amount


def with_emotions(clip: ClipData) -> ClipData:
    others = tuple(map(with_emotions, clip.others))
    return replace(clip, emotions=current_emotions(clip), others=others)


def as_made_by(clip: ClipData, examples: list[Example]) -> ClipData:
    """Recognise the first face's expressions by the examples that its person has given."""
    if not examples:
        return clip
    from puppet.emotion.personal import Personal

    emotions = read_emotions(clip.performed or clip, Personal(examples))
    return driven(replace(clip, emotions=emotions._replace(checksum=checksum(clip))), clip.drive)


def driven(clip: ClipData, drive: float) -> ClipData:
    """The performer's own frames are kept beside the result, so that this can be changed."""
    if not (drive or clip.drive):
        return clip
    emotions, own = current_emotions(clip), clip.performed or clip
    result = replace(
        clip,
        values=own.values,
        shapes=own.shapes,
        drive=drive,
        performed=ClipData(own.t, own.values, own.face, shapes=own.shapes) if drive else None,
        others=tuple(driven(other, drive) for other in clip.others),
        emotions=emotions,
    )
    result = _emoted(with_both_contours(result)) if drive else result
    return replace(result, emotions=emotions._replace(checksum=checksum(result)))


def _emoted(clip: ClipData) -> ClipData:
    from puppet.engine.mixer.emoting import TAKES_S, Emoting, emoted

    assert clip.emotions is not None
    shown = [NEUTRAL] * len(clip.t)
    for start, apex, end, emotion in clip.emotions.spans:
        # In a file, the expression can be full by its apex.
        first = np.searchsorted(clip.t, max(start, min(apex, start + 2 * TAKES_S) - TAKES_S) - 1e-4)
        last = np.searchsorted(clip.t, end + 1e-4)
        shown[first:last] = [emotion] * (last - first)
    state, amounts, talking = (
        Emoting(),
        np.empty((len(shown), len(EXPRESSIONS))),
        np.empty(len(shown)),
    )
    steps = np.diff(clip.t, prepend=clip.t[0] - TAKES_S).tolist()
    for row, moment in enumerate(
        zip(shown, lip_gaps(clip.values)[:, 0].tolist(), steps, strict=True)
    ):
        state.follow(*moment)
        amounts[row], talking[row] = state.amounts, state.talking
    values = np.empty_like(clip.values)
    shapes = np.zeros((len(shown), len(SHAPES))) if clip.shapes is None else clip.shapes.copy()
    for rows in blocks(len(shown)):
        frames = emoted(
            with_shapes(clip.values[rows], shapes[rows]), amounts[rows], talking[rows], clip.drive
        )
        values[rows], shapes[rows] = (
            low_level(frames).round(1),
            shape_weights(frames).clip(0, 1).round(3),
        )
    return replace(clip, values=values, shapes=shapes if shapes.any() else None)
