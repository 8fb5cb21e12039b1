"""Hidden working directories. One that a killed process leaves is removed by the next process."""

import os
import secrets
import shutil
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

_PREFIX = ".puppet-"
_LOCK_NAME = "lock"
_temporary: weakref.WeakValueDictionary[str, ScratchDirectory] = weakref.WeakValueDictionary()


class ScratchDirectory:
    """A locked directory in `parent`, which lasts until it is closed or garbage-collected."""

    def __init__(self, parent: Path, mode: int = 0o777) -> None:
        _remove_abandoned(parent)
        self._path = parent / f"{_PREFIX}{secrets.token_hex(6)}"
        self._path.mkdir(mode)
        lock_files: list[IO[bytes]] = []
        self.close = weakref.finalize(self, _remove, self._path, lock_files)
        lock_files.append((self._path / _LOCK_NAME).open("wb", buffering=0))
        with suppress(OSError):  # without file locks, no other process can lock and remove it
            _lock(lock_files[0])

    def create_file(self, suffix: str) -> Path:
        path = self._path / f"{secrets.token_hex(6)}{suffix}"
        path.touch()
        return path


def get_temporary_directory() -> ScratchDirectory:
    """Return the process's private directory. Sharing it keeps to one file descriptor."""
    parent = tempfile.gettempdir()
    if (directory := _temporary.get(parent)) is None:
        directory = _temporary[parent] = ScratchDirectory(Path(parent), 0o700)
    return directory


def _remove(path: Path, lock_files: list[IO[bytes]]) -> None:
    for file in lock_files:
        file.close()
    shutil.rmtree(path, ignore_errors=True)


def _lock(file: IO[bytes]) -> None:
    """Raise `OSError` if another descriptor holds the lock. filelock takes 70 ms to import."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned(parent: Path) -> None:
    for path in parent.glob(_PREFIX + "[0-9a-f]" * 12):
        with suppress(OSError):
            if path.is_symlink() or (sys.platform != "win32" and path.stat().st_uid != os.getuid()):
                continue
            # Its owner creates files only after locking it.
            if len([*path.iterdir()]) > 1:
                with (path / _LOCK_NAME).open("r+b") as file:
                    _lock(file)
                shutil.rmtree(path)
