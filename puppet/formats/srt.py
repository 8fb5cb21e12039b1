"""SubRip captions."""

import textwrap
from collections.abc import Iterable
from pathlib import Path

from puppet.mpeg4 import Caption

LINE_LENGTH = 42
# SubRip has no escapes. Players read <b> and {\an8} as markup, and --> as a new cue's times.
_LOOKALIKES = str.maketrans("<>{}", "\u2039\u203a\uff5b\uff5d")


def write_srt(captions: Iterable[Caption], path: Path) -> None:
    cues = []
    for number, (start, end, text) in enumerate(captions, 1):
        lines = textwrap.fill(" ".join(text.split()).translate(_LOOKALIKES), LINE_LENGTH)
        cues.append(f"{number}\n{_stamp(start)} --> {_stamp(end)}\n{lines}\n\n")
    path.write_text("".join(cues), encoding="utf-8", errors="replace")


def _stamp(seconds: float) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{thousandths:03}"
