"""Live Link Face's .csv, as the phone writes it or as a spreadsheet saves it again."""

import csv
import re
from array import array
from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from puppet.errors import PuppetError
from puppet.formats.conventions import LIVE_LINK_FILE
from puppet.formats.files import naming
from puppet.formats.livelink import MOST, NAMES, channels_of, faps_of
from puppet.formats.text import read_lines
from puppet.mpeg4 import CHANNELS, ClipData, Floats, blocks
from puppet.mpeg4.arkit import ARKIT_NAMES
from puppet.mpeg4.clip import MAX_BYTES, MAX_SECONDS
from puppet.mpeg4.curves import kept_after_loss

_LABELS = [*map(LIVE_LINK_FILE.resolve_name, NAMES)]  # of a packet's channels, in its order
_BY_KEY = {label.lower(): number for number, label in enumerate(_LABELS)}
_PACKET_KEYS = [name.lower() for name in NAMES]
_FRAME_RATES = (5, 6, 8, 10, 12, 15, 20, 24, 25, 30, 48, 50, 60)
_TIMECODE = re.compile(r"\W*(\d{1,2}):(\d\d?):(\d\d?)[:;](\d{1,3}(?:[.,]\d*)?)\W*", re.ASCII)
_TICKS, _DAY_S, _TITLE_LINES = 60, 24 * 3600, 50


def read_livelink(path: Path) -> ClipData:
    lines = read_lines(path, MAX_BYTES)
    with naming(path):
        place, separator, keys = _header(lines)
        try:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            stamps, values, face = _frames(((place + rows.line_num, row) for row in rows), keys)
        except csv.Error as error:
            raise PuppetError(f"line {place + rows.line_num}: {error}") from error
        t = _seconds(stamps)
    if not (kept := np.diff(t, prepend=-1) > 1e-6).all():  # a phone can stamp two frames alike
        t, values, face = t[kept], values[kept], face[kept]
    last_seen = np.maximum.accumulate(face * np.arange(len(face)))[~face]
    values[~face] = values[last_seen] * kept_after_loss(t[~face] - t[last_seen])[:, None]
    return ClipData(t, values.round(2, values), face)


def write_livelink(clip: ClipData, path: Path) -> None:
    # What is spoken or held by name, or made with no camera at all, is not a lost face.
    seen = clip.face | (not clip.face.any()) | (clip.shapes is not None and clip.shapes.any(axis=1))
    layout = f"%s,{len(NAMES)}{',%.5f' * len(NAMES)}\n"
    with path.open("w", newline="\n") as file:
        file.write(f"Timecode,BlendShapeCount,{','.join(n[0].upper() + n[1:] for n in _LABELS)}\n")
        for rows in blocks(len(clip.t)):
            frames = (channels_of(clip.values[rows]).round(5) + 0.0).tolist()
            stamps = map(_timecode, (clip.t[rows] - clip.t[0]).tolist())
            for stamp, frame, has_face in zip(stamps, frames, seen[rows], strict=True):
                file.write(layout % (stamp, *frame) if has_face else f"{stamp},0\n")


def _timecode(seconds: float) -> str:
    whole, ticks = divmod(round(seconds * _TICKS * 1000), _TICKS * 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}:{ticks / 1000:06.3f}"


def _header(lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Return its line, its separator and its names in lower case, past any title above it."""
    for place, line in enumerate(islice(lines, _TITLE_LINES), 1):
        separator = max(",;\t|", key=line.count)
        keys = [re.sub("[^a-z]", "", cell.lower()) for cell in line.split(separator)]
        if "timecode" in keys and (known := [key for key in keys if key in _BY_KEY]):
            if twice := [key for key in {*known} if known.count(key) > 1]:
                raise PuppetError(f"it has two columns for {_LABELS[_BY_KEY[twice[0]]]}")
            # Other programs label a packet's channels correctly, and so have Left first.
            if len(known) >= len(ARKIT_NAMES) and known == _PACKET_KEYS[: len(known)]:
                phone_keys = dict(zip(_PACKET_KEYS, _BY_KEY, strict=True))
                keys = [phone_keys.get(key, key) for key in keys]
            return place, separator, keys
    raise PuppetError(
        "not a Live Link Face file: no line names Timecode and shapes such as JawOpen"
    )


def _frames(
    rows: Iterator[tuple[int, list[str]]], keys: list[str]
) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Return each row's line, seconds and ticks; its FAPs; and whether it has a face."""
    places = [place for place, key in enumerate(keys) if key in _BY_KEY]
    clock, numbers, pick = (
        keys.index("timecode"),
        [_BY_KEY[keys[p]] for p in places],
        itemgetter(*places, places[0]),
    )
    stamps, values, face = array("d"), array("d"), array("b")
    while block := list(islice(rows, 2000)):
        filled = [
            (place, row + [""] * (len(keys) - len(row)))
            for place, row in block
            if "".join(row).strip()
        ]
        frames = np.zeros((len(filled), len(NAMES)))
        for frame, (place, row) in zip(frames, filled, strict=True):
            if not (stamp := _TIMECODE.fullmatch(row[clock][:40])):
                raise PuppetError(
                    f"line {place}: {row[clock][:40]!r} is not a timecode like 00:32:09:07.867"
                )
            seconds = (int(stamp[1]) * 60 + int(stamp[2])) * 60 + int(stamp[3])
            stamps.extend((place, seconds, float(stamp[4].replace(",", "."))))
            if "".join(row[len(keys) :]).strip():
                raise PuppetError(
                    f"line {place}: it has more cells than the header. If its numbers have"
                    " decimal commas, save it with semicolons"
                )
            cells = pick(row)[:-1]
            face.append(bool("".join(cells).strip()))
            if face[-1]:
                frame[numbers] = _numbers(cells, place)
        if (wild := np.flatnonzero(~(abs(frames) <= MOST).all(axis=1))).size:
            raise PuppetError(
                f"line {filled[wild[0]][0]}: its weights and radians must be numbers under"
                f" {MOST:g}. A spreadsheet may have dropped their decimal points"
            )
        values.frombytes(faps_of(frames).tobytes())
    if not face:
        raise PuppetError("it has no frames")
    return (
        np.reshape(stamps, (-1, 3)),
        np.frombuffer(values).reshape(-1, len(CHANNELS)),
        np.array(face, bool),
    )


def _numbers(cells: tuple[str, ...], place: int) -> list[float]:
    try:
        return list(map(float, cells))
    except ValueError:
        return [_spelt(cell, place) for cell in cells]


def _spelt(cell: str, place: int) -> float:
    """Read a number as a spreadsheet may show it."""
    plain = "".join(cell.split()).replace(",", ".").replace("\u2212", "-")
    try:
        return float(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
    except ValueError:
        fault = f"{cell[:40]!r} is not a number" if plain else "it is cut off, or has an empty cell"
        raise PuppetError(f"line {place}: {fault}") from None


def _seconds(stamps: Floats) -> Floats:
    places, seconds, ticks = stamps.T
    ticks_per_second = _infer_ticks_per_second(seconds, ticks)
    if ticks_per_second != _TICKS and np.isclose(np.median(np.diff(ticks % 1)), 0.001):
        ticks = np.floor(ticks)  # the fraction counts rows, and is no part of a frame
    t = seconds + ticks / ticks_per_second
    t += _DAY_S * np.cumsum(np.diff(t, prepend=t[0]) < -_DAY_S / 2)  # past midnight
    if (backward := np.flatnonzero(np.diff(t) < 0)).size:
        raise PuppetError(
            f"line {places[backward[0] + 1]:.0f}: its timecode goes backward. Sort the rows by it"
        )
    if t[-1] - t[0] > MAX_SECONDS:
        raise PuppetError(f"it spans more than {MAX_SECONDS // 3600} hours")
    return (t - t[0]).round(6)


def _infer_ticks_per_second(seconds: Floats, ticks: Floats) -> int:
    """A phone counts sixtieths. Other programs count video frames, and wrap at the video's rate."""
    min_rate, second_steps = int(ticks.max()) + 1, np.diff(seconds)
    steps, wraps = np.diff(ticks)[second_steps == 0], np.diff(ticks)[second_steps == 1]
    steps = steps[steps > 0.5]
    if not (len(steps) and len(wraps)) or round(step := np.median(steps)) > min(len(wraps), 2):
        return max(_TICKS, min_rate)
    # Rows are as far apart across the end of a second as within one.
    rate = np.median(step - wraps)
    candidates = [known for known in _FRAME_RATES if known >= min_rate]
    if len(wraps) > 1 or not candidates:  # an unusual rate needs more than one wrap to show it
        candidates.append(min_rate)
    return min(candidates, key=lambda known: abs(known - rate))
