"""What the studio remembers from one run to the next, and the file that holds it."""

import json
import re
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from puppet.api.look import DEFAULT_BACKGROUND, MAX_SIDE, MIN_SIDE, STYLES
from puppet.errors import PuppetError
from puppet.formats import FileKind, blamed_on, free_name, read_json, write_atomically
from puppet.formats.json_file import NewerFormatError
from puppet.mpeg4 import GROUPS, NAMES
from puppet.mpeg4.clip import MAX_FACES
from puppet.mpeg4.weights import MAX_WEIGHT
from puppet.speech.utterance import RATES, VOLUMES
from puppet.studio.folders import made
from puppet.studio.notices import Notices

FORMAT = 1
MAX_BYTES = 16 * 2**20
_COLLECTIONS = ("phrases", "gallery")
SMOOTHINGS, OFFSETS_MS, SCALES = (0.0, 3.0), (-300, 500), (0.5, 4)


@dataclass
class Settings:
    """An empty text is the usual choice: the first camera, the default voice, and so on."""

    camera: str = ""
    faces: int = 1
    profile: str = "Me"
    smoothing: float = 1.0
    mirror: bool = True
    linked_blinks: bool = False
    hold: bool = False
    drive: float = 0.0
    weights: dict[str, float] = field(default_factory=dict)
    presets: dict[str, dict[str, float]] = field(default_factory=dict)
    voice: str = ""
    rate: float = 1.0
    volume: float = 1.0
    output: str = ""
    phrases: list[str] = field(default_factory=list)
    script: str = ""
    microphone: str = ""
    record_microphone: bool = False
    offset_ms: int = 0
    avatars: list[str] = field(default_factory=list)
    gallery: list[str] = field(default_factory=list)
    colours: dict[str, dict[str, str]] = field(default_factory=dict)  # by avatar, then by role
    style: str = STYLES[0]
    background: str = DEFAULT_BACKGROUND
    orbit: list[float] = field(default_factory=lambda: [0.0, 0.0, 1.0])
    size: list[int] = field(default_factory=lambda: [1280, 720])
    key_colour: str = "#00ff00"
    keys: dict[str, str] = field(default_factory=dict)  # those that were changed, by action
    global_keys: bool = False
    scale: float = 0.0


Check = Callable[[Any], bool]


def _number(least: float, most: float, kinds: tuple[type, ...] = (int, float)) -> Check:
    return lambda value: type(value) in kinds and least <= value <= most


def _text(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


def _list_of(check: Check, length: int | None = None) -> Check:
    return lambda value: (
        isinstance(value, list) and length in (None, len(value)) and all(map(check, value))
    )


def _table_of(check: Check, names: tuple[str, ...] | None = None) -> Check:
    return lambda value: (
        isinstance(value, dict)
        and all(check(entry) and (names is None or name in names) for name, entry in value.items())
    )


_WEIGHTS = _table_of(_number(0, MAX_WEIGHT), GROUPS + NAMES)
_BY_TYPE: dict[type, Check] = {
    bool: lambda value: type(value) is bool,
    str: _text,
    list: _list_of(_text),
}
_CHECKS: dict[str, Check] = {
    "faces": _number(1, MAX_FACES, (int,)),
    "smoothing": _number(*SMOOTHINGS),
    "drive": _number(0, 1),
    "weights": _WEIGHTS,
    "presets": _table_of(_WEIGHTS),
    "rate": _number(*RATES),
    "volume": _number(*VOLUMES),
    "offset_ms": _number(*OFFSETS_MS),
    "colours": _table_of(_table_of(_text, ("skin", "hair", "eyes"))),
    "style": lambda value: value in STYLES,
    "orbit": _list_of(_number(-10, 10), 3),
    "size": _list_of(_number(MIN_SIDE, MAX_SIDE, (int,)), 2),
    "key_colour": lambda value: _text(value) and bool(re.fullmatch("|#[0-9a-fA-F]{6}", value)),
    "keys": _table_of(_text),
    "scale": _number(0, SCALES[1]),
}


def read_settings(path: Path) -> dict[str, Any]:
    """Return all of a file's keys, with those that this Puppet does not know."""
    with blamed_on(path):
        if not path.exists():
            return {}
    content = read_json(path, "settings file", FORMAT, MAX_BYTES)
    for name, usual in vars(Settings()).items():
        if name in content and not (_CHECKS.get(name) or _BY_TYPE[type(usual)])(content[name]):
            raise PuppetError(f'{path}: "{name}" cannot be {json.dumps(content[name])[:40]}')
    return content


def set_aside(path: Path, error: PuppetError, notices: Notices) -> bool:
    """Keep a file that cannot be read, and say so. Return whether its name is now free."""
    if not isinstance(error, NewerFormatError) and not isinstance(error.__cause__, OSError):
        try:
            aside = path.rename(free_name(path.with_suffix(".damaged")))
        except OSError:
            pass
        else:
            notices.warn(
                f"{error}. It is kept as {aside.name}, and Puppet starts afresh.", lasting=True
            )
            return True
    notices.warn(f"{error}. It is left as it is, and changes will not be saved.", lasting=True)
    return False


class SettingsFile:
    """It writes only what was changed in the window.

    So the command line's options are not remembered, and two studios keep each other's changes.
    """

    def __init__(self, path: Path | None, notices: Notices) -> None:
        self._path, self._notices = path, notices
        stored = self._stored()
        self.settings = Settings(
            **{name: stored[name] for name in vars(Settings()) if name in stored}
        )
        self.mark_as_saved()

    def mark_as_saved(self) -> None:
        self._saved = deepcopy(vars(self.settings))

    def save(self) -> None:
        if vars(self.settings) == self._saved:
            return
        content = _merged({"format": FORMAT} | self._stored(), self._saved, vars(self.settings))
        if self._path is not None:
            made(self._path.parent)
            with write_atomically(self._path, FileKind.SETTINGS, exact_name=True) as draft:
                draft.write_text(json.dumps(content, indent=1) + "\n")
        self.mark_as_saved()

    def _stored(self) -> dict[str, Any]:
        try:
            return {} if self._path is None else read_settings(self._path)
        except PuppetError as error:
            if self._path and not set_aside(self._path, error, self._notices):
                self._path = None
            return {}


def _merged(stored: dict[str, Any], before: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """Return what is stored, with the changes from `before` to `now` made to it."""
    merged = {name: value for name, value in stored.items() if name in now or name not in before}
    for name, value in now.items():
        if isinstance(value, dict) and value != before.get(name):
            merged[name] = _merged(stored.get(name, {}), before.get(name, {}), value)
        elif name in _COLLECTIONS and isinstance(value, list) and value != before[name]:
            added, removed = Counter(value) - Counter(before[name]), set(before[name]) - set(value)
            merged[name] = [e for e in stored.get(name, []) if e not in removed] + [
                *added.elements()
            ]
        elif value != before.get(name):
            merged[name] = value
    return merged
