"""The keys of a clip's file that hold its speech."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from puppet.errors import PuppetError
from puppet.formats.json_file import numbers
from puppet.mpeg4 import SHAPES, VISEMES, Caption, ClipData, Floats, VisemeSpan, settled_name


def speech_columns(clip: ClipData) -> dict[str, Any]:
    content: dict[str, Any] = {}
    if clip.shapes is not None:
        columns = zip(SHAPES, clip.shapes.T, strict=True)
        content["shapes"] = {name: column for name, column in columns if column.any()}
    if clip.visemes:
        content["visemes"] = [span._asdict() for span in clip.visemes]
    if clip.captions:
        content["captions"] = [caption._asdict() for caption in clip.captions]
    return content


def _shapes(table: object, t: Floats) -> Floats:
    if not isinstance(table, dict):
        raise PuppetError("it must be an object of names and their values")
    weights = np.zeros((len(t), len(SHAPES)))
    for given, column in table.items():
        name = settled_name(given, SHAPES, "a viseme or an expression")
        weights[:, SHAPES.index(name)] = numbers(name, column, (len(t),))
    if ((weights < 0) | (weights > 1)).any():
        raise PuppetError("each weight must be from 0 to 1")
    return weights


def _visemes(rows: object, t: Floats) -> tuple[VisemeSpan, ...]:
    spans = list(_spans(rows, "viseme"))
    if any(viseme not in range(len(VISEMES) + 1) for *_, viseme in spans):
        raise PuppetError(f'each "viseme" must be a whole number from 0 to {len(VISEMES)}')
    return tuple(VisemeSpan(start, end, int(viseme)) for start, end, viseme in spans)


def _captions(rows: object, t: Floats) -> tuple[Caption, ...]:
    captions = tuple(Caption(*span) for span in _spans(rows, "text"))
    if not all(isinstance(caption.text, str) for caption in captions):
        raise PuppetError('each "text" must be in quotes')
    return captions


def _spans(rows: object, key: str) -> Iterator[tuple[float, float, Any]]:
    wanted = {"start", "end", key}
    if not isinstance(rows, list) or not all(isinstance(r, dict) and {*r} == wanted for r in rows):
        raise PuppetError(f'it must be a list of objects, each with "start", "end" and "{key}"')
    starts, ends = (numbers(f'"{e}"', [r[e] for r in rows], (len(rows),)) for e in ("start", "end"))
    if (backward := np.flatnonzero(ends < starts)).size:
        raise PuppetError(f"the one at place {backward[0] + 1} ends before it starts")
    return zip(starts.tolist(), ends.tolist(), (row[key] for row in rows), strict=True)


# Each gives the field of `ClipData` that has its name.
SPEECH_READERS: dict[str, Callable[[object, Floats], Any]] = {
    "shapes": _shapes,
    "visemes": _visemes,
    "captions": _captions,
}
