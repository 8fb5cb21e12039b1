"""Progress bars, which show only on a terminal and leave nothing behind."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TextIO

if TYPE_CHECKING:
    from tqdm import tqdm

# A stream gets a job's name and its percentage, for another program to read.
Progress = bool | TextIO


class _Unseen:
    """Loading tqdm takes a twentieth as long as a short job does."""

    n = 0.0

    def update(self, n: float = 1) -> None:
        self.n += n

    def reset(self) -> None:
        self.n = 0.0

    def clear(self) -> None:
        pass


@contextmanager
def progress_bar(job: str, total: float, wanted: Progress) -> Iterator[tqdm[NoReturn] | _Unseen]:
    if isinstance(wanted, bool) and not (wanted and sys.stderr.isatty()):
        yield _Unseen()
        return
    from tqdm import tqdm

    if isinstance(wanted, bool):
        layout = (
            "{desc} {percentage:3.0f}% |{bar}| {remaining} left" if total else "{desc} {elapsed}"
        )
        bar = tqdm(desc=job, total=total or None, bar_format=layout, leave=False)
    else:
        bar = tqdm(desc=job, total=total or 1, bar_format="{desc} {percentage:.0f}", file=wanted)
    with bar:
        yield bar
