"""How a source hands its frames to the engine."""

from typing import Protocol

from puppet.mpeg4 import ClipData, Frame, Playhead, duration


class Feed(Protocol):
    @property
    def ended(self) -> bool: ...

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        """Return the frames since the last call, with their times on the loop's clock."""


class ClipFeed:
    """Plays a clip from `start` on the loop's clock, or else from the first time it is polled."""

    def __init__(self, clip: ClipData, repeat: bool = False, start: float | None = None) -> None:
        self.ended = False
        self._clip, self._repeat, self._start = clip, repeat, start
        self._duration, self._playhead = duration(clip), Playhead(clip)

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        if self._start is None:
            self._start = now
        elapsed = now - self._start
        if self._repeat:
            elapsed %= self._duration
        self.ended = elapsed >= self._duration
        return [(now, self._playhead.frame(self._clip.t[0] + elapsed))]
