"""Reading a journal's lines. One that is damaged is left out, so that the rest is not lost."""

import json
import warnings
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from puppet.errors import PuppetError
from puppet.formats import blamed_on
from puppet.formats.json_file import numbers
from puppet.formats.wav import from_pcm
from puppet.mpeg4 import (
    CHANNELS,
    EXPRESSIONS,
    SHAPES,
    Caption,
    Floats,
    Frame,
    settled_weights,
    with_shapes,
)
from puppet.mpeg4.clip import MAX_FACES, MAX_SECONDS
from puppet.speech.phones import PHONES
from puppet.speech.timeline import Mood, Phone, Timeline
from puppet.studio.recording.journal import FORMAT

_LONGEST_LINE_S = 600.0  # of speech, which comes a sentence at a time


class Performed(NamedTuple):
    seconds: float
    seat: int
    frame: Frame


class Said(NamedTuple):
    seconds: float
    timeline: Timeline
    samples: Floats


class Heard(NamedTuple):
    seconds: float  # at its end
    samples: Floats


class CutOff(NamedTuple):
    after_s: float  # of the last thing said


Entry = Performed | Said | Heard | CutOff | dict[str, float]  # or the weights


def entries(journal: Path, unwritten: bytes) -> Iterator[Entry]:
    """`unwritten` is the end of it, which a full disk did not take."""
    first = None
    for raw in _lines(journal, unwritten):
        line = None
        with suppress(ValueError, RecursionError):  # a crash can cut the last line short
            line = json.loads(raw)
        if not isinstance(line, dict):
            continue
        if isinstance(version := line.get("format"), int) and version > FORMAT:
            raise PuppetError(f"{journal}: this take needs a newer Puppet")
        try:
            entry = _entry(line)
        except PuppetError, ValueError, TypeError, LookupError, AttributeError:
            continue
        if isinstance(entry, Performed | Said | Heard):
            first = entry.seconds if first is None else first
            if not abs(entry.seconds - first) < MAX_SECONDS:
                warnings.warn(
                    f"Only a take's first {MAX_SECONDS // 3600} hours are kept", stacklevel=1
                )
                continue
        yield entry


def _lines(journal: Path, unwritten: bytes) -> Iterator[bytes]:
    rest = b""
    with blamed_on(journal), journal.open("rb") as file:
        for line in file:
            if line.endswith(b"\n"):
                yield line
            else:
                rest = line
    yield from (rest + unwritten).splitlines()


def _entry(line: dict[str, Any]) -> Entry:
    if "seat" in line:
        faps = numbers("", line["faps"], (len(CHANNELS),))
        shapes = numbers("", line.get("shapes", [0] * len(SHAPES)), (len(SHAPES),)).clip(0, 1)
        frame = with_shapes(faps, shapes, bool(line["face"]))
        return Performed(_number(line["t"]), range(MAX_FACES).index(line["seat"]), frame)
    if "said" in line:
        return Said(_number(line["said"]), _timeline(line), _samples(line))
    if "heard" in line:
        return Heard(_number(line["heard"]), _samples(line))
    if "cut" in line:
        return CutOff(_within_a_line(line["cut"]))
    return settled_weights({name: _number(weight) for name, weight in line["weights"].items()})


def _timeline(line: dict[str, Any]) -> Timeline:
    timeline = Timeline(
        _within_a_line(line["seconds"]),
        tuple(Phone(*_span(a, b), name, bool(stress)) for a, b, name, stress in line["phones"]),
        abs(numbers("", line["levels"], (len(line["levels"]),))),
        tuple(Mood(*_span(start, end), name) for start, end, name in line["moods"]),
        tuple(Caption(*_span(start, end), text) for start, end, text in line["captions"]),
    )
    edges = [edge for phone in timeline.phones for edge in phone[:2]]
    if not (
        all(phone.name in PHONES for phone in timeline.phones)
        and all(mood.name in EXPRESSIONS for mood in timeline.moods)
        and all(isinstance(caption.text, str) for caption in timeline.captions)
        and all(later - edge > -1e-3 for edge, later in pairwise(edges))
    ):
        raise ValueError
    return timeline


def _samples(line: dict[str, Any]) -> Floats:
    return from_pcm(b64decode(line["pcm"]))


def _number(value: object) -> float:
    return float(numbers("", value, ()))


def _span(start: object, end: object) -> tuple[float, float]:
    first, last = sorted(map(_within_a_line, (start, end)))
    return first, last


def _within_a_line(seconds: object) -> float:
    return min(max(_number(seconds), 0.0), _LONGEST_LINE_S)
