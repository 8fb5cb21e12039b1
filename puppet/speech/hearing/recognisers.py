"""Sharing a long recording among the cores. pocketsphinx holds the GIL, so each needs a process."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import chain

import numpy as np

from puppet.formats.wav import pcm
from puppet.mpeg4 import Floats
from puppet.speech.hearing.sphinx import Settings, Timed, recognise
from puppet.speech.hearing.stretches import Stretch
from puppet.worker import Pool

MAX_PROCESSES = 4
_WORTH_PROCESSES = 1500  # hops: any less is done before they have started
_TIMEOUT_S = 300.0
Recognised = tuple[Stretch, Timed, Timed]


def recognised(stretches: Iterable[Stretch], settings: Settings) -> Iterator[Recognised]:
    """Yield each stretch in order, with its words and phones."""
    rest, first, hops = iter(stretches), [], 0
    while hops < _WORTH_PROCESSES and (stretch := next(rest, None)):
        first.append(stretch)
        hops += len(stretch.odds)
    if hops >= _WORTH_PROCESSES and (os.process_cpu_count() or 1) > 1:
        yield from _shared(chain(first, rest), settings)
    else:
        for stretch in chain(first, rest):
            yield (
                stretch,
                *(recognise(settings, as_pcm(stretch.samples)) if stretch.spoken else ([], [])),
            )


def _shared(stretches: Iterable[Stretch], settings: Settings) -> Iterator[Recognised]:
    waiting: deque[tuple[Stretch, Future[tuple[Timed, Timed]] | None]] = deque()

    def oldest() -> Recognised:
        stretch, job = waiting.popleft()
        return stretch, *(job.result() if job else ([], []))

    with closing(Pool("the speech recogniser", MAX_PROCESSES)) as pool:
        for stretch in stretches:
            job = None
            if stretch.spoken:
                job = pool.submit(_TIMEOUT_S, recognise, settings, as_pcm(stretch.samples))
            waiting.append((stretch, job))
            if len(waiting) > 4 * len(pool):
                yield oldest()
        while waiting:
            yield oldest()


def as_pcm(samples: Floats) -> bytes:
    """Its features fail on perfect silence, and lose a very quiet voice."""
    samples = samples * (0.7 / float(abs(samples).max(initial=1e-6)))
    return pcm(samples + np.random.default_rng(0).normal(0, 5e-5, len(samples)))
