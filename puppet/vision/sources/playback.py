"""A video file that stands in for a camera."""

import threading
import time
from collections.abc import Iterator

from puppet.mpeg4 import DEFAULT_RATE
from puppet.vision.sources.picture import Picture
from puppet.vision.sources.video import VideoFile


class Playback:
    """Yields each picture when it is due, stamped with the wall clock."""

    def __init__(self, video: VideoFile, repeat: bool) -> None:
        self.path, self.name = video.path, video.path.name
        self._video, self._repeat = video, repeat
        self._closed = threading.Event()

    def __iter__(self) -> Iterator[Picture]:
        while True:
            offset = None
            for rgb, seconds in self._video:
                offset = time.perf_counter() - seconds if offset is None else offset
                if self._closed.wait(seconds + offset - time.perf_counter()):
                    return
                yield Picture(rgb, seconds + offset)
            if not self._repeat or self._closed.wait(float(1 / DEFAULT_RATE)):
                return

    def close(self) -> None:
        self._closed.set()
