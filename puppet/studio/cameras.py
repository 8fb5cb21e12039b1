"""Waiting for a camera, beside the render thread, until it can be opened."""

import threading

from puppet.errors import PuppetError
from puppet.vision.sources import Camera, open_camera
from puppet.vision.sources import camera as cameras

RETRY_S = 1.5


def camera_labels() -> dict[str, int]:
    """Return each camera's number by a name of its own. Numbers change when one is replugged."""
    labels: dict[str, int] = {}
    for index, name in cameras.camera_names().items():
        labels[
            next(n for n in (name, *(f"{name} ({k})" for k in range(2, 99))) if n not in labels)
        ] = index
    return labels


class CameraWatch:
    """With no label, any camera will do."""

    def __init__(self, label: str) -> None:
        self.label, self.problem = label, ""
        self._camera: Camera | None = None
        self._stopped, self._lock = threading.Event(), threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    def take(self) -> Camera | None:
        with self._lock:
            camera, self._camera = self._camera, None
        return camera

    def close(self) -> None:
        self._stopped.set()
        if camera := self.take():
            camera.close()

    def _watch(self) -> None:
        while not self._stopped.is_set():
            try:
                labels = camera_labels()
                if self.label and self.label not in labels:
                    raise PuppetError(f"{self.label} is not plugged in")
                camera = open_camera(labels.get(self.label))
            except PuppetError as error:
                self.problem = str(error)
                self._stopped.wait(RETRY_S)
            else:
                with self._lock:
                    self._camera = camera
                if self._stopped.is_set():
                    self.close()
                return
