"""What the studio has to tell its user."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from puppet.errors import PuppetError, cause

MOST = 3
NEWS_S, PROBLEM_S = 7.0, 15.0
# The folders of a full path, which may hold a user's name.
_FOLDERS = re.compile(r"(?<![\w/:.])(?:[A-Za-z]:\\|\\\\|/)(?:[^/\\:\n]+[/\\])+")
Actions = dict[str, Callable[[], object]]


@dataclass(eq=False)
class Notice:
    text: str
    problem: bool
    until: float
    actions: Actions = field(default_factory=dict)


class Notices:
    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self.held: list[str] | None = []  # for stderr, until the studio is surely running

    def tell(self, text: str, actions: Actions | None = None, lasting: bool = False) -> None:
        self._add(text, False, actions, float("inf") if lasting else NEWS_S)

    def warn(self, problem: object, actions: Actions | None = None, lasting: bool = False) -> None:
        self.log(str(problem))
        self._add(str(problem), True, actions, float("inf") if lasting else PROBLEM_S)

    def log(self, text: str) -> None:
        if self.held is None:
            print(f"puppet: {text}", file=sys.stderr)
        else:
            self.held.append(text)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show what goes wrong in a block, and carry on."""
        try:
            yield
        except PuppetError as error:
            self.warn(error)
        except Exception as error:  # a fault of Puppet's own must not end a stream
            self.warn(f"Something went wrong: {type(error).__name__}: {cause(error)}")

    def update(self) -> None:
        held, self.held = self.held or [], None
        for text in held:
            self.log(text)
        self.shown = [notice for notice in self.shown if notice.until > time.monotonic()]

    def _add(self, text: str, problem: bool, actions: Actions | None, seconds: float) -> None:
        text = private(text)
        first = text.split(" ", 1)[0]
        text = text[0].upper() + text[1:] if first.isalpha() else text  # but not a file's name
        others = [notice for notice in self.shown if notice.text != text]
        passing = [notice for notice in others if notice.until != float("inf")][: 1 - MOST]
        self.shown = [notice for notice in others if notice not in passing]
        self.shown.append(Notice(text, problem, time.monotonic() + seconds, actions or {}))


def private(text: str) -> str:
    """The window may be streamed, so it names files without their folders."""
    return _FOLDERS.sub("", text)


def short_path(folder: Path) -> str:
    home = Path.home()
    return str("~" / folder.relative_to(home)) if folder.is_relative_to(home) else folder.name
