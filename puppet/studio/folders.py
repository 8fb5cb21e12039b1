"""Where the studio keeps things, in the platform's own folders."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
from pathvalidate import sanitize_filename

from puppet.errors import PuppetError
from puppet.formats import blamed_on


def config() -> Path:
    return platformdirs.user_config_path("puppet", appauthor=False)


def data() -> Path:
    return platformdirs.user_data_path("puppet", appauthor=False)


def takes() -> list[Path]:
    """In order of preference. A take cannot be made again, so it goes wherever it can."""
    spare = Path(tempfile.gettempdir()) / f"puppet-{Path.home().name}"
    return [platformdirs.user_videos_path() / "Puppet", data() / "takes", spare]


def for_new_files() -> Path:
    *preferred, last = takes()
    for folder in preferred:
        with suppress(PuppetError):
            if os.access(made(folder), os.W_OK):
                return folder
    return made(last)


def made(folder: Path) -> Path:
    with blamed_on(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def file_name(typed: str) -> str:
    """Return what someone typed as a name that every system allows."""
    return sanitize_filename(typed, platform="universal", max_len=100).lstrip(". ") or "Untitled"
