"""Measuring a call or a command."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

# A child starts with its parent's peak of memory, so a small process must be the one to start it.
_PEAK = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PUPPET = (sys.executable, "-m", "puppet")


def best_seconds(job: Callable[[], object], tries: int = 3) -> float:
    taken = []
    for _ in range(tries):
        start = time.perf_counter()
        job()
        taken.append(time.perf_counter() - start)
    return min(taken)


def command(*words: object) -> Callable[[], object]:
    return partial(subprocess.run, list(map(str, words)), check=True, capture_output=True)


def seconds_and_megabytes(*words: object) -> tuple[float, int]:
    """A quick command is run three times, for its best."""
    runs: list[tuple[float, int]] = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 4:
        line = [sys.executable, "-c", _PEAK, *map(str, words)]
        done = subprocess.run(line, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        seconds, peak = done.stdout.split()
        runs.append((float(seconds), int(peak) >> (20 if sys.platform == "darwin" else 10)))
    return min(runs)
