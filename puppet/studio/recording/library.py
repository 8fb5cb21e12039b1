"""The takes on disk."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from puppet.api.driving import driven
from puppet.api.export import export
from puppet.api.scene import Scene
from puppet.errors import PuppetError
from puppet.formats import blamed_on, read_clip
from puppet.studio import folders


@dataclass(frozen=True)
class Entry:
    path: Path
    made: datetime

    @property
    def title(self) -> str:
        named = _stamp(self.path) is None
        return self.path.stem if named else f"{self.made.day} {self.made:%b %Y, %H:%M:%S}"


def _stamp(path: Path) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(path.stem[:22], "take-%Y-%m-%d-%H%M%S")
    return None


def entries() -> list[Entry]:
    """Return the takes, newest first."""
    found = []
    for path in (path for folder in folders.takes() for path in folder.glob("[!.]*.json")):
        with suppress(OSError):
            found.append(Entry(path, _stamp(path) or datetime.fromtimestamp(path.stat().st_mtime)))
    return sorted(
        found, key=lambda entry: (entry.made, len(entry.path.name), entry.path), reverse=True
    )


def is_own(path: Path) -> bool:
    return path.suffix == ".json" and path.resolve().parent in [
        folder.resolve() for folder in folders.takes()
    ]


def amend(path: Path, changes: dict[str, Any]) -> None:
    """Store a take's trim, weights or drive. What was performed stays as it is."""
    clip = read_clip(path)
    if "drive" in changes:
        clip = driven(clip, changes["drive"])
    export(replace(clip, **changes), [path], Scene())


def rename(path: Path, typed: str) -> Path:
    """Its sound keeps its name, so that other clips that use it still can."""
    renamed = path.with_name(f"{folders.file_name(typed)}.json")
    if renamed.exists() and not renamed.samefile(path):
        raise PuppetError(f"There is a take called {renamed.stem} already.")
    with blamed_on(path):
        return path.rename(renamed)
