"""Cameras, through OpenCV."""

import re
import sys
import threading
import time
from collections.abc import Iterator
from typing import cast

import cv2
from cv2.typing import MatLike
from cv2_enumerate_cameras import enumerate_cameras

from puppet.errors import PuppetError
from puppet.vision.shape import Image
from puppet.vision.sources.picture import Picture

# Every webcam gives this at full rate, and the networks see only 256 pixels of it.
WIDTH, HEIGHT, RATE = 640, 480, 30
TRIES = 3
_BUFFER_COUNT = 2  # V4L2 queues four by default. With one, it has none to fill while that is read
_VIRTUAL_NAME = re.compile(
    r"virtual|loopback|dummy|\bobs\b|\bndi\b|unity video capture|vseeface|vtubestudio|warudo"
    r"|snap camera|manycam|xsplit|mmhmm|nvidia broadcast",
    re.IGNORECASE,
)
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def camera_names() -> dict[int, str]:
    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(_BACKEND)))


def open_camera(index: int | None = None) -> Camera:
    """With no `index`, open the first camera that gives a picture. Virtual ones come last."""
    names = camera_names()
    if index is not None and index not in names:
        found = ", ".join(f"{number} ({name})" for number, name in names.items()) or "none"
        raise PuppetError(f"camera {index}: no such camera. Cameras found: {found}")
    indices = sorted(names, key=lambda number: bool(_VIRTUAL_NAME.search(names[number])))
    errors = []
    for candidate in indices if index is None else [index]:
        try:
            return Camera(candidate, names[candidate])
        except PuppetError as error:
            errors.append(str(error))
    raise PuppetError("; ".join(errors) or "No camera was found")


class Camera:
    """One thread opens, reads and releases the device, since DirectShow ties COM to a thread.

    It reads at the camera's rate, so a slow consumer gets the newest frame and not a queued one.
    """

    def __init__(self, index: int, name: str) -> None:
        self.name = name
        self._changed = threading.Condition()
        self._latest: tuple[MatLike, float] | None = None
        self._is_closed = self._has_stopped = False
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        # macOS asks for permission only on the main thread, and has no such tie.
        capture = _open_capture(index) if sys.platform == "darwin" else None
        self._thread = threading.Thread(target=self._capture, args=(index, capture), daemon=True)
        self._thread.start()
        with self._changed:
            self._changed.wait_for(lambda: self._latest or self._has_stopped)
        if not self._latest:  # a busy camera may open, and only fail to give a picture
            self.close()
            raise PuppetError(
                f"camera {index} ({name}) gives no picture: another program is using it,"
                " or Puppet is not allowed to use cameras"
            )

    def __iter__(self) -> Iterator[Picture]:
        with self._changed:  # the tracker may have taken a while to start
            self._latest = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._latest or self._has_stopped)
                latest, self._latest = self._latest, None
            if self._is_closed:
                return
            if latest is None:
                raise PuppetError(f"{self.name}: the camera stopped. Is it unplugged?")
            bgr, seconds = latest
            yield Picture(cast(Image, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)), seconds)

    def close(self) -> None:
        """Release the camera. Another thread may be iterating over it."""
        self._is_closed = True
        self._thread.join()

    def _capture(self, index: int, capture: cv2.VideoCapture | None) -> None:
        try:
            capture = capture or _open_capture(index)
            frame = next(filter(None, (_read_frame(capture) for _ in range(TRIES))), None)
            while frame and not self._is_closed:
                with self._changed:
                    self._latest = frame
                    self._changed.notify_all()
                frame = _read_frame(capture)
        finally:
            if capture:
                capture.release()
            with self._changed:
                self._has_stopped = True
                self._changed.notify_all()


def _open_capture(index: int) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(index, _BACKEND)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
    capture.set(cv2.CAP_PROP_FPS, RATE)
    capture.set(cv2.CAP_PROP_BUFFERSIZE, _BUFFER_COUNT)
    return capture


def _read_frame(capture: cv2.VideoCapture) -> tuple[MatLike, float] | None:
    """DirectShow's `grab` checks only the plug, and `read` hides a failed `retrieve`."""
    for _ in range(TRIES):
        if not capture.grab():
            break
        arrived, bgr = capture.retrieve()
        if arrived:
            return bgr, time.perf_counter()
    return None
