"""A clock is an iterable of the times at which the loop turns."""

import threading
import time
from collections.abc import Iterator
from fractions import Fraction


def stepped_clock(rate: Fraction, frames: int) -> Iterator[float]:
    """Step as fast as the work allows, for files and tests."""
    return (float(frame / rate) for frame in range(frames))


def wall_clock(rate: Fraction, news: threading.Event | None = None) -> Iterator[float]:
    """Keep real time, at this rate. A late turn is not made up for.

    `news` brings a turn forward by most of a step, so that a camera's frame is not kept waiting.
    """
    step, due, news = float(1 / rate), time.perf_counter(), news or threading.Event()
    while True:
        news.clear()
        now = time.perf_counter()
        yield now
        due = max(due + step, now)
        time.sleep(max(due - 0.85 * step - time.perf_counter(), 0))
        if news.is_set():  # it has been waiting, so gain a little on the camera
            due -= 0.05 * step
        news.wait(due - time.perf_counter())
