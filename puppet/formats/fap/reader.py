"""Reading a .fap, with the quirks of the programs that write them."""

import math
import warnings
from array import array
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from puppet.errors import PuppetError
from puppet.formats.files import naming
from puppet.formats.json_file import MAX_NUMBER
from puppet.formats.text import read_lines
from puppet.mpeg4 import (
    CHANNELS,
    EXPRESSIONS,
    FAPS,
    SHAPES,
    VISEMES,
    ClipData,
    Floats,
    with_shapes,
)
from puppet.mpeg4.clip import MAX_BYTES, MAX_SECONDS, SOURCE_RATE_KEY, has_key_poses

MAX_RATE = 1000
LOW_LEVEL, FULL = len(FAPS) - 2, 63  # how many FAPs follow the first two, and their full weight
_VISEME_NUMBERS, _EXPRESSION_NUMBERS = 4, 6
Lines = Iterator[tuple[int, str]]


def read_fap(path: Path) -> ClipData:
    numbered = enumerate(read_lines(path, MAX_BYTES), 1)
    lines = (
        (n, line) for n, line in numbered if line.strip() and not line.lstrip().startswith("#")
    )
    with naming(path):
        rate, count = _header(lines)
        numbers, values, shapes = _frames(lines)
        # Some programs count from 1.
        numbers -= numbers[0] == 1 and numbers[-1] in (count, len(numbers))
        if numbers[-1] / rate > MAX_SECONDS:
            raise PuppetError(f"frame {numbers[-1]:.0f} comes after {MAX_SECONDS // 3600} hours")
    if numbers[-1] + 1 < count:
        warnings.warn(
            f"{path}: it ends after {numbers[-1] + 1:.0f} of its {count} frames", stacklevel=1
        )
    # Frames that are left out are at rest. Those at each end of a gap are enough to say so.
    every = np.union1d(np.r_[0, numbers[:-1] + 1], np.r_[numbers - 1, numbers].clip(0))
    if len(every) > len(numbers):
        values, shapes = (
            _spread(rows, np.searchsorted(every, numbers), len(every)) for rows in (values, shapes)
        )
    face = np.ones(len(every), bool)
    clip = ClipData((every / rate).round(6), values, face, shapes=shapes if shapes.any() else None)
    return replace(clip, extras={SOURCE_RATE_KEY: rate}) if has_key_poses(clip) else clip


def _header(lines: Lines) -> tuple[float, int]:
    _, line = next(lines, (0, ""))
    try:
        version, *_, rate, count = line.split()  # the name between may hold spaces
        _, rate_given, frames = float(version), float(rate), int(count)
    except ValueError:
        raise PuppetError("not a .fap: its first line must be like `2.1 name 25 100`") from None
    if not 0.01 <= rate_given <= MAX_RATE:
        raise PuppetError(f"its rate is {rate[:20]}, and must be from 0.01 to {MAX_RATE}")
    # 29.97 and its like stand for these.
    ntsc = round(rate_given * 1.001) / 1.001
    return ntsc if rate_given % 1 and abs(ntsc - rate_given) < 0.002 else rate_given, frames


def _frames(lines: Lines) -> tuple[Floats, Floats, Floats]:
    numbers: list[float] = []
    values, shapes, no_shapes = array("d"), array("d"), np.zeros(len(SHAPES))
    pose: Floats
    weights: Floats
    for place, flags in lines:
        try:
            viseme, expression, flagged = _flags(flags)
            place, line = next(lines, (place, ""))
            number, *given = _numbers(line)
            if number % 1 or number <= (numbers[-1] if numbers else -1):
                raise PuppetError(f"frame {number:g} is out of order, or not a whole number")
            pose, weights, high = np.zeros(len(CHANNELS)), no_shapes, len(given) - len(flagged)
            if high or viseme or expression:
                weights = _weights(given[:high], viseme, expression, high, len(flagged))
                pose = -with_shapes(pose, weights).faps.round()
        except PuppetError as error:
            raise PuppetError(f"line {place}: {error}") from error
        pose[flagged] = given[high:]  # a low-level FAP that is given overrules FAP 1 and 2
        numbers.append(number)
        values.frombytes(pose.tobytes())
        shapes.frombytes(weights.tobytes())
    if not numbers:
        raise PuppetError("it has no frames")
    rows = len(numbers), -1
    return (
        np.array(numbers),
        np.frombuffer(values).reshape(rows),
        np.frombuffer(shapes).reshape(rows),
    )


@lru_cache(64)
def _flags(line: str) -> tuple[bool, bool, NDArray[np.intp]]:
    flags = line.split(maxsplit=len(FAPS) + 1)
    # Greta writes one more, which it does not use.
    if len(flags) - len(FAPS) not in (0, 1) or not {*flags} <= {"0", "1"}:
        raise PuppetError(f"a line of {len(FAPS)} zeros and ones belongs here")
    flagged = np.array(flags[: len(FAPS)]) == "1"
    return flagged[0], flagged[1], np.flatnonzero(flagged[2:])


def _numbers(line: str) -> list[float]:
    if not (cells := line.split(maxsplit=2 * len(FAPS))):
        raise PuppetError("the file is cut off: these flags have no values")
    try:
        numbers = list(map(float, cells))
    except ValueError as error:
        raise PuppetError(f"{str(error).partition(': ')[2][:40]} is not a number") from None
    if not math.hypot(*numbers) <= MAX_NUMBER:
        raise PuppetError("its values must be numbers up to a billion")
    return numbers


def _weights(given: list[float], viseme: bool, expression: bool, count: int, low: int) -> Floats:
    """Return the weight of each of `SHAPES`. Greta gives only the choice, and no blend."""
    weights, full = (
        np.zeros(len(SHAPES)),
        _VISEME_NUMBERS * viseme + _EXPRESSION_NUMBERS * expression,
    )
    if count == full:
        first, second, blend, _ = given[:_VISEME_NUMBERS] if viseme else (0, 0, 0, 0)
        moods = given[-_EXPRESSION_NUMBERS:] if expression else [0.0] * 4
        chosen = [
            (first, blend),
            (second, FULL - blend),
            (moods[0], moods[1]),
            (moods[2], moods[3]),
        ]
    elif count == viseme + expression:
        chosen = [(given[0] * viseme, FULL), (0, 0), (given[-1] * expression, FULL), (0, 0)]
    else:
        raise PuppetError(f"it has {count + low} values, and its flags ask for {full + low}")
    for place, (number, amount) in enumerate(chosen):
        kind, offset, known = (
            ("viseme", 0, VISEMES) if place < 2 else ("expression", len(VISEMES), EXPRESSIONS)
        )
        if number not in range(len(known) + 1) or not 0 <= amount <= FULL:
            raise PuppetError(f"{kind}s go from 0 to {len(known)}, and their strengths to {FULL}")
        if number:
            weights[offset + int(number) - 1] += amount / FULL
    return weights.clip(0, 1)


def _spread(rows: Floats, places: NDArray[np.intp], count: int) -> Floats:
    spread = np.zeros((count, rows.shape[1]))
    spread[places] = rows
    return spread
