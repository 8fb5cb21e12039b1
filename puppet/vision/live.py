"""Capture and tracking on a thread beside the loop that draws."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from puppet.mpeg4 import Frame
from puppet.vision.easing import Easing
from puppet.vision.expression import Face
from puppet.vision.keyframes import Locator
from puppet.vision.pipeline import LandmarkPipeline, LiveReader
from puppet.vision.shape import Image
from puppet.vision.sources import Camera, Playback
from puppet.vision.tuning import Profile, Tuning

_BACKLOG = 3600  # frames: a window that is being dragged may stop its loop for a while


@dataclass(frozen=True, eq=False)
class Glance:
    """The newest picture, and what was seen in it."""

    rgb: Image
    faces: list[Face | None]
    seconds: float  # when it arrived


class Seat:
    """A feed of one person's frames, stamped with the wall clock."""

    def __init__(self, live: LiveFace, profile: Profile) -> None:
        self.reader, self.easing = LiveReader(profile), Easing()
        self.frames: deque[tuple[float, Frame]] = deque(maxlen=_BACKLOG)
        self._live = live

    @property
    def ended(self) -> bool:
        return self._live.ended and not self.frames

    def poll(self, now: float) -> list[tuple[float, Frame]]:
        if not self.frames:
            self._live.raise_failure()
        return [self.frames.popleft() for _ in range(len(self.frames))]


class LiveFace:
    def __init__(
        self,
        source: Camera | Playback,
        make_locator: Callable[[], Locator],
        profiles: list[Profile],
        arrived: threading.Event | None = None,
    ) -> None:
        """There is a seat for each profile. `arrived` is set whenever they have a new frame."""
        self.source, self.tuning = source, Tuning()
        self.seats = [Seat(self, profile) for profile in profiles]
        self.glance: Glance | None = None
        self.started = False
        self._stamps: deque[float] = deque(maxlen=20)
        self._arrived = arrived or threading.Event()
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._track, args=(make_locator,), daemon=True)
        self._thread.start()

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive() and self._failure is None

    @property
    def rate(self) -> float:
        """The frames a second of late. It falls while none come."""
        stamps = list(self._stamps)
        if len(stamps) < 2:
            return 0.0
        return (len(stamps) - 1) / (max(stamps[-1], time.perf_counter() - 0.25) - stamps[0])

    def raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def close(self) -> None:
        self.source.close()
        # A download in progress is not worth waiting for.
        self._thread.join(timeout=None if self.started else 1.0)

    def _track(self, make_locator: Callable[[], Locator]) -> None:
        try:
            pipeline = LandmarkPipeline(make_locator(), len(self.seats))
            self.started = True
            for rgb, seconds in self.source:
                faces = []
                for seat, sighting in zip(self.seats, pipeline.update(rgb, seconds), strict=True):
                    faces.append(seat.reader.read_sighting(sighting, self.tuning))
                    seat.frames.append(
                        (seconds, seat.easing.frame(faces[-1], seconds, self.tuning.hold))
                    )
                self.glance = Glance(rgb, faces, seconds)
                self._stamps.append(seconds)
                self._arrived.set()
        except Exception as failure:
            self._failure = failure
