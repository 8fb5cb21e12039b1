"""Checking input files, finding free names, and putting a file's name in its errors."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from puppet.errors import PuppetError, cause


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PuppetError(f"{path}: {cause(error)}") from error


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put a file's name before the message of any fault found in its content."""
    try:
        yield
    except PuppetError as error:
        raise PuppetError(f"{path}: {error}") from error


def check_input(path: Path) -> int:
    """Return the size of a file that is there to be read."""
    with blamed_on(path):
        size = path.stat().st_size
    if path.is_dir():
        raise PuppetError(f"{path}: this is a folder, not a file")
    if not size:
        raise PuppetError(f"{path}: the file is empty")
    return size


def free_name(path: Path, promised: Container[Path] = ()) -> Path:
    """Return this name or, if it is in use, the first like it with a number."""
    return next(name for name in _numbered(path) if not name.exists() and name not in promised)


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
