"""Cutting a recording at its pauses, so that any length is heard in constant memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.speech.ear.network import SPACINGS, Ear
from puppet.speech.ear.spectra import HOP, WINDOW, spectra
from puppet.speech.phones import PHONES, SILENCE

# In hops.
SHORTEST, LONGEST = 200, 1200
_PAUSE, _MARGIN, _WORD = 36, 20, 12
_SETTLING = 2 * (1 + sum(SPACINGS))
_SILENCE = PHONES.index(SILENCE)


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int  # in hops
    samples: Floats
    odds: Floats  # hops x phones, by ear
    spoken: bool


def stretches(blocks: Iterable[Floats]) -> Iterator[Stretch]:
    """Yield all of a recording in order, with speech and what lies between it apart."""
    start, samples, odds = 0, np.zeros(0, np.float32), np.zeros((0, len(PHONES)), np.float32)
    for block, heard, last in _heard(blocks):
        samples, odds = np.concatenate([samples, block]), np.concatenate([odds, heard])
        while len(odds) >= (1 if last else LONGEST + _PAUSE):
            hops, spoken = _next_cut(1 - odds[: LONGEST + _PAUSE, _SILENCE])
            yield Stretch(start, samples[: hops * HOP], odds[:hops], spoken)
            start, samples, odds = start + hops, samples[hops * HOP :], odds[hops:]


def _heard(blocks: Iterable[Floats]) -> Iterator[tuple[Floats, Floats, bool]]:
    """Yield each block with the ear's answers so far, which trail it, and then the last answers."""
    ear = Ear("files")
    unheard, early = np.zeros(WINDOW - HOP + _SETTLING * HOP, np.float32), _SETTLING + ear.delay

    def hear(samples: Floats) -> Floats:
        nonlocal unheard, early
        unheard = np.concatenate([unheard, samples])
        odds = ear.hear(spectra(unheard))
        unheard, skipped, early = unheard[len(odds) * HOP :], early, max(early - len(odds), 0)
        return odds[skipped:]

    for block in blocks:
        yield block, hear(block), False
    yield np.zeros(0, np.float32), hear(np.zeros((ear.delay + 1) * HOP - 1, np.float32)), True


def _next_cut(speech: Floats) -> tuple[int, bool]:
    sounding = np.flatnonzero(_mean(speech, _WORD) > 0.6)
    if not len(sounding):
        return (LONGEST if len(speech) > LONGEST else len(speech)), False
    if sounding[0] > _MARGIN:
        return int(sounding[0]) - _MARGIN, False
    pauses = sounding[np.diff(sounding, append=len(speech)) > _PAUSE]
    # The recogniser needs a few words to learn the room from, unless a long silence follows.
    for last in pauses:
        following = sounding[sounding > last][:1]
        if last >= SHORTEST or not len(following) or following[0] - last > SHORTEST:
            return int(last) + _MARGIN, True
    if len(speech) <= LONGEST:
        return len(speech), True
    return LONGEST // 2 + int(_mean(speech, _WORD)[LONGEST // 2 : LONGEST].argmin()), True


def _mean(values: Floats, width: int) -> Floats:
    return np.convolve(values, np.ones(width) / width)[width // 2 :][: len(values)]
