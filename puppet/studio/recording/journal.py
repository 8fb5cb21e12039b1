"""A take as it is being made: a file of JSON lines that grows with each frame.

Stopping a take and recovering one after a crash are the same step, in `rebuild`.
"""

import json
import secrets
from base64 import b64encode
from contextlib import suppress
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from puppet.engine import Entity, FapEvent, Spoke
from puppet.errors import PuppetError, cause
from puppet.formats.wav import pcm
from puppet.mpeg4 import low_level, shape_weights
from puppet.speech.live import Said

FORMAT = 1
SUFFIX = ".unfinished"


class Journal:
    def __init__(self, folders: list[Path], puppets: list[Entity]) -> None:
        self.frames, self.seconds, self.problem = 0, 0.0, ""
        self.unwritten = bytearray()  # it grows only while the disk is full
        self._puppets, self._first = puppets, 0.0
        self._said: tuple[Said, float] | None = None
        self._weights: dict[str, float] = {}
        name = f"take-{datetime.now():%Y-%m-%d-%H%M%S}.{secrets.token_hex(3)}{SUFFIX}"
        failures = []
        for folder in folders:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                self.path, self.lock = folder / name, _lock(folder / name)
                self.lock.acquire()
                self._file = FileIO(self.path, "xb")
                break
            except OSError as error:
                failures.append(f"{folder}: {cause(error)}")
        else:
            raise PuppetError(f"A take cannot be saved anywhere. {failures[0]}")
        self._add({"format": FORMAT})

    def keep(self, event: FapEvent | Spoke) -> None:
        if isinstance(event, Spoke):
            self.keep_speech(event.said)
            return
        frame, seat = event.frame, self._puppets.index(event.entity)
        line = {"seat": seat, "t": event.seconds, "face": bool(frame.face)}
        line["faps"] = low_level(frame).round(1).tolist()
        self._add(
            line | ({"shapes": w.round(3).tolist()} if (w := shape_weights(frame)).any() else {})
        )
        if seat == 0:
            self._first = self._first if self.frames else event.seconds
            self.frames, self.seconds = self.frames + 1, event.seconds - self._first

    def keep_speech(self, said: Said) -> None:
        self._note_cut()
        self._said, timeline = (said, said.seconds), said.utterance.timeline
        spans = {kind: getattr(timeline, kind) for kind in ("phones", "moods", "captions")}
        sound = {
            "levels": timeline.levels.round(5).tolist(),
            "pcm": _text(pcm(said.utterance.samples)),
        }
        self._add({"said": said.start, "seconds": said.seconds} | spans | sound)

    def keep_sound(self, sound: bytes, until: float) -> None:
        if sound:
            self._add({"heard": until, "pcm": _text(sound)})

    def write(self, weights: dict[str, float]) -> None:
        """Hand this turn's lines to the system, which keeps them if Puppet is killed."""
        self._note_cut()
        if weights != self._weights:
            self._weights = dict(weights)
            self._add({"weights": weights})
        try:
            while self.unwritten:
                del self.unwritten[: self._file.write(self.unwritten)]
            self.problem = ""
        except OSError as error:
            self.problem = f"The take cannot be written ({cause(error)}). It is kept in memory."

    def close(self) -> None:
        """It stays locked, so that no other studio offers it."""
        with suppress(OSError):
            self._file.close()

    def _note_cut(self) -> None:
        if self._said and self._said[0].seconds != self._said[1]:
            self._add({"cut": self._said[0].seconds})
            self._said = None

    def _add(self, line: dict[str, Any]) -> None:
        self.unwritten += json.dumps(line, separators=(",", ":")).encode() + b"\n"


def abandoned(folders: list[Path]) -> dict[Path, FileLock]:
    """Return the journals that no running studio holds, now locked."""
    found = {}
    for path in sorted(path for folder in folders for path in folder.glob(f"*{SUFFIX}")):
        with suppress(Timeout, OSError):
            (lock := _lock(path)).acquire(blocking=False)
            found[path] = lock
    return found


def discard(path: Path, lock: FileLock) -> None:
    path.unlink(missing_ok=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)


def _text(content: bytes) -> str:
    return b64encode(content).decode()
