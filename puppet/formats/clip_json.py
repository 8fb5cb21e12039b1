"""A clip's own file: JSON, by column."""

import json
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from puppet.errors import PuppetError
from puppet.formats import emotion_json
from puppet.formats.clip_audio import DIGEST_KEY, resolve_audio
from puppet.formats.files import naming
from puppet.formats.json_file import numbers, read_json
from puppet.formats.speech_json import SPEECH_READERS, speech_columns
from puppet.mpeg4 import (
    CHANNELS,
    FEATURE_POINTS,
    INDEX,
    NAMES,
    ClipData,
    Floats,
    checksum,
    settled_name,
    settled_weights,
)
from puppet.mpeg4.clip import MAX_BYTES, MAX_FACES, MAX_SECONDS, AudioReference

FORMAT = 1
MAX_OTHERS = MAX_FACES - 1
_OWN_KEYS = {"format", "t", "face", "faps", "points", "weights", "sound", "sound_start"}


def read_clip(path: Path) -> ClipData:
    content = read_json(path, "clip", FORMAT, MAX_BYTES)
    with naming(path):
        return resolve_audio(replace(clip_from_columns(content), path=path.resolve()), path)


def clip_from_columns(content: dict[str, Any]) -> ClipData:
    t = _times(content.get("t"))
    if "faps" not in content:
        raise PuppetError('a clip needs "faps"')
    values, seen = np.zeros((len(t), len(CHANNELS))), set()
    for given, column in _table(content, "faps").items():
        name = settled_name(given, NAMES, "the name of a low-level FAP")
        if name in seen:
            raise PuppetError(f"{name} is given twice")
        seen.add(name)
        values[:, INDEX[name]] = numbers(name, column, t.shape)

    face = content.get("face")
    if face is not None and not (
        isinstance(face, list) and len(face) == len(t) and all(x in (0, 1) for x in face)
    ):
        raise PuppetError(f'"face" must be a list of {len(t)} values, each true or false')
    sound = content.get("sound")
    if sound is not None and not (isinstance(sound, str) and _is_path(sound)):
        raise PuppetError('"sound" must be the path of a file')
    weights = {
        name: float(numbers(f"the weight of {name[:60]!r}", x, ()))
        for name, x in _table(content, "weights").items()
    }
    later: dict[str, Any] = {}
    for key, read in (SPEECH_READERS | {"trim": _trim, "others": _others}).items():
        if key in content:
            with _optional(key):
                later[key] = read(content[key], t)
    if "performed" in content:
        with _optional("performed"):
            later |= _performed(content, t)
    clip = ClipData(
        t,
        values,
        np.ones(len(t), bool) if face is None else np.array(face, bool),
        points={
            name: _point_track(name, track, len(t))
            for name, track in _table(content, "points").items()
        },
        weights=settled_weights(weights),
        audio_reference=AudioReference(sound, str(content.get(DIGEST_KEY, ""))) if sound else None,
        sound_start=float(numbers('"sound_start"', content.get("sound_start", 0), ())),
        **later,
    )
    used = {*_OWN_KEYS, DIGEST_KEY, *later}
    if "emotions" in content:
        with _optional("emotions"):
            clip = replace(clip, emotions=emotion_json.stored_emotions(content, checksum(clip)))
            used |= {*emotion_json.KEYS}
    return replace(clip, extras={key: value for key, value in content.items() if key not in used})


@contextmanager
def _optional(key: str) -> Iterator[None]:
    """Format 1 lets people keep keys of their own, and one may have this name."""
    try:
        yield
    except PuppetError as error:
        warnings.warn(f'The clip\'s "{key}" is kept, but not used: {error}', stacklevel=1)


def write_clip(clip: ClipData, path: Path) -> None:
    content = {"format": FORMAT, "t": clip.t.tolist()} | _face_columns(clip)
    if clip.others:
        content["others"] = [_face_columns(other) for other in clip.others]
    if clip.trim:
        content["trim"] = [round(end, 6) for end in clip.trim]
    if clip.weights:
        content["weights"] = clip.weights
    if reference := clip.audio_reference:
        content["sound"] = reference.name
        content |= {DIGEST_KEY: reference.digest} if reference.digest else {}
        content["sound_start"] = round(clip.sound_start, 6)
    with path.open("w") as file:
        file.writelines(_pieces(content))
        file.write("\n")


def _pieces(value: object) -> Iterator[str]:
    """Yield JSON a column at a time, with no -0.0. As lists they take five times the room."""
    if isinstance(value, dict) and value:
        for number, (key, entry) in enumerate(value.items()):
            yield f"{',' if number else '{'}{json.dumps(key)}:"
            yield from _pieces(entry)
        yield "}"
    else:
        yield json.dumps(
            value, separators=(",", ":"), default=lambda column: (column + 0.0).tolist()
        )


def _face_columns(clip: ClipData) -> dict[str, Any]:
    columns = zip(NAMES, clip.values.T, strict=True)
    content: dict[str, Any] = {"face": clip.face.tolist()}
    content["faps"] = {name: column for name, column in columns if column.any()}
    if clip.points:
        content["points"] = {name: _with_nulls(track) for name, track in clip.points.items()}
    content |= emotion_json.emotion_columns(clip.emotions) | clip.extras | speech_columns(clip)
    if clip.performed:
        content |= {"drive": clip.drive, "performed": _face_columns(clip.performed)}
    return content


def _performed(content: dict[str, Any], t: Floats) -> dict[str, Any]:
    drive, own = content.get("drive"), content["performed"]
    if not (isinstance(drive, int | float) and 0 < drive <= 1 and isinstance(own, dict)):
        raise PuppetError('it must be an object with "faps", beside a "drive" from 0 to 1')
    columns = {key: own[key] for key in ("face", "faps", "shapes") if key in own}
    return {"drive": drive, "performed": clip_from_columns(columns | {"t": t.tolist()})}


def _trim(ends: object, t: Floats) -> tuple[float, float]:
    first, last = numbers("it", ends, (2,)).tolist()
    if first > last:
        raise PuppetError("it ends before it starts")
    return first, last


def _others(faces: object, t: Floats) -> tuple[ClipData, ...]:
    if (
        not isinstance(faces, list)
        or len(faces) > MAX_OTHERS
        or not all(isinstance(face, dict) and "others" not in face for face in faces)
    ):
        raise PuppetError(f'it must be a list of up to {MAX_OTHERS} objects, each with "faps"')
    return tuple(clip_from_columns(face | {"t": t.tolist()}) for face in faces)


def _times(column: object) -> Floats:
    if not isinstance(column, list | np.ndarray) or not len(column):
        raise PuppetError('a clip needs "t", a list with the time of each frame')
    t = numbers('"t"', column, (len(column),))
    if (backward := np.flatnonzero(np.diff(t) < 1e-6)).size:
        at = backward[0]
        raise PuppetError(
            f'"t" must increase, but {t[at + 1]:g} follows {t[at]:g} at place {at + 2}'
        )
    if t[-1] - t[0] > MAX_SECONDS:
        raise PuppetError(f'"t" spans more than {MAX_SECONDS // 3600} hours. It must be in seconds')
    return t


def _table(content: dict[str, Any], key: str) -> dict[str, Any]:
    table = content.get(key, {})
    if not isinstance(table, dict):
        raise PuppetError(f'"{key}" must be an object of names and their values')
    return table


def _point_track(name: str, track: object, frames: int) -> Floats:
    if name not in FEATURE_POINTS:
        raise PuppetError(f"{name[:60]!r} is not a feature point")
    return numbers(f"point {name}", track, (frames, 2), gaps=True)


def _with_nulls(track: Floats) -> list[Any]:
    return np.ma.masked_invalid(track).tolist()


def _is_path(name: str) -> bool:
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False
