"""Where the puppet is sent: links to other programs, and a virtual camera."""

from puppet.errors import PuppetError
from puppet.links import Sender
from puppet.links.virtual_camera import VirtualCamera, is_camera
from puppet.mpeg4 import Frame
from puppet.mpeg4.rest_pose import RestPose
from puppet.studio.notices import Notices
from puppet.studio.settings import Settings

MAX_OUTLETS = 8


class Outlets:
    def __init__(self, settings: Settings, notices: Notices, rate: float) -> None:
        self.open: dict[str, Sender | VirtualCamera] = {}
        self._settings, self._notices, self._rate = settings, notices, rate
        self._told: set[str] = set()

    @property
    def camera(self) -> VirtualCamera | None:
        return next((each for each in self.open.values() if isinstance(each, VirtualCamera)), None)

    def add(self, url: str) -> None:
        if (url := url.strip()) in self.open:
            return
        if len(self.open) >= MAX_OUTLETS:
            raise PuppetError(f"{url}: Puppet sends to at most {MAX_OUTLETS} places at once")
        if is_camera(url) and self.camera:
            raise PuppetError(f"{url}: the virtual camera is on already")
        width, height = self._settings.size
        self.open[url] = (
            VirtualCamera(url, (width, height), self._rate) if is_camera(url) else Sender(url)
        )

    def remove(self, url: str) -> None:
        self.open.pop(url).close()

    def send(self, pose: Frame, rest_pose: RestPose | None) -> None:
        for url, outlet in self.open.items():
            if isinstance(outlet, Sender):
                outlet.send(pose, rest_pose)
            if outlet.problem and url not in self._told:
                self._told.add(url)
                self._notices.warn(f"{url}: {outlet.problem}. Puppet keeps trying.")

    def close(self) -> None:
        for url in list(self.open):
            self.remove(url)
