"""Cutting what was said into captions short enough to read."""

from collections.abc import Iterator

import numpy as np

from puppet.mpeg4 import Caption
from puppet.speech.script.sentences import pieces
from puppet.speech.timeline import Phone

LONGEST = 80  # two lines


def time_at(share: float, phones: list[Phone]) -> float:
    """Return about when a voice is this far through its text."""
    starts = [*(phone.start for phone in phones), phones[-1].end]
    return float(np.interp(share * len(phones), range(len(starts)), starts))


def captions_for(text: str, phones: list[Phone]) -> Iterator[Caption]:
    done = 0
    for piece in pieces(text, LONGEST):
        start, done = done, done + len(piece)
        yield Caption(
            time_at(start / len(text), phones), time_at(done / len(text), phones), piece.strip()
        )
