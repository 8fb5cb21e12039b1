"""The studio's memory through half an hour of tracking, recording and speaking."""

import resource
import time
from pathlib import Path

from tools.benchmark.studio import LINES, VIDEO, away_from_home, studio, until


def watch_memory(video: Path, minutes: int) -> None:
    """It tracks and records throughout, and speaks every ten seconds."""
    with studio(video, voice="espeak") as (session, window):
        session.toggle_recording()
        for turn in range(6 * minutes + 1):
            session.say(LINES[1])
            end = time.perf_counter() + 10
            until(session, window, lambda: time.perf_counter() > end)  # noqa: B023
            if turn % 30 == 0 or turn == 6:
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                print(
                    f"minute {turn // 6}: {pages * resource.getpagesize() / 2**20:.0f} MB",
                    flush=True,
                )


def main(shared: Path) -> None:
    with away_from_home():
        watch_memory(shared / VIDEO, 30)
