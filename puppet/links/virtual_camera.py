"""The stage's picture as a camera that other programs can choose."""

import sys

import numpy as np
from numpy.typing import NDArray

from puppet.errors import PuppetError

URL = "camera://"
_SHARED_CAMERA = "OBS has only one, so stop its own Virtual Camera while Puppet sends"
_SETUP_STEPS = {
    "win32": f"Install OBS. {_SHARED_CAMERA}",
    "darwin": "Install OBS 30 or later, and start and stop its Virtual Camera once."
    f" {_SHARED_CAMERA}",
}
_LINUX_STEPS = "Install and load v4l2loopback, and stop OBS's Virtual Camera if it is using it"


def is_camera(url: str) -> bool:
    return url.strip().lower().startswith(URL)


class VirtualCamera:
    def __init__(self, url: str, size: tuple[int, int], rate: float) -> None:
        """What follows `camera://` names the device, where there are several."""
        try:
            import pyvirtualcam
        except ImportError:
            raise PuppetError(
                f'{url}: it needs pyvirtualcam. Install Puppet with its extra: ".[camera]"'
            ) from None
        width, height = self.size = size[0] + size[0] % 2, size[1] + size[1] % 2
        try:
            self._camera = pyvirtualcam.Camera(
                width, height, rate, device=url.strip()[len(URL) :] or None
            )
        except RuntimeError as error:
            steps = _SETUP_STEPS.get(sys.platform, _LINUX_STEPS)
            raise PuppetError(
                f"{url}: there is no virtual camera to use. {steps}"
                f" ({' '.join(str(error).split())})"
            ) from error
        self.url, self.sent, self.problem = url, 0, ""

    def send(self, rgba: NDArray[np.uint8]) -> None:
        try:
            self._camera.send(np.ascontiguousarray(rgba[..., :3]))
        except RuntimeError as error:
            self.problem = str(error)
        else:
            self.sent, self.problem = self.sent + 1, ""

    def close(self) -> None:
        self._camera.close()
