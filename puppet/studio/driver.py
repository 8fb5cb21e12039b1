"""What drives the puppets: a camera, a file, a link, the demo, or nothing."""

import sys
import threading
from collections import deque
from pathlib import Path

from puppet.errors import PuppetError
from puppet.links import Receiver
from puppet.links.protocols import parse_link
from puppet.mpeg4 import ClipData, Frame
from puppet.studio.cameras import CameraWatch, camera_labels
from puppet.studio.coach import Coach
from puppet.studio.inputs import Input, demonstration, playing, stillness
from puppet.studio.notices import Notices
from puppet.studio.settings import Settings
from puppet.vision.keyframes import Locator
from puppet.vision.live import LiveFace
from puppet.vision.sources import Camera, Playback, VideoFile, open_camera
from puppet.vision.tracker import make_locator
from puppet.vision.tuning import Profile, Tuning


class Driver:
    def __init__(self, settings: Settings, notices: Notices, method: str, coach: Coach) -> None:
        self.input, self._coach = stillness([Frame()] * settings.faces), coach
        self.problem = ""  # why there is no face
        self.watch: CameraWatch | None = None
        self.arrived = threading.Event()
        self.last = [Frame()]
        self._settings, self._notices, self._method = settings, notices, method
        self._may_demonstrate = False
        self._news: deque[str] = deque()

    @property
    def live(self) -> LiveFace | None:
        return self.input.live

    def start_with_a_camera(self) -> None:
        """Use the camera that was chosen if it is here, and else any. With none, show a demo."""
        labels, self._may_demonstrate = camera_labels(), True
        label = self._settings.camera if self._settings.camera in labels else ""
        if not labels:
            self._do_without("No camera was found")
        elif sys.platform == "darwin":  # it asks for permission only on the main thread
            try:
                self.use_pictures(open_camera(labels.get(label)))
                return
            except PuppetError as error:
                self._do_without(str(error))
        self.watch = CameraWatch(label)

    def use_camera(self, label: str) -> None:
        self.use_nothing()
        self._settings.camera, self.watch = label, CameraWatch(label)

    def use_video(self, path: Path, repeat: bool = True) -> None:
        self.use_pictures(Playback(VideoFile(path), repeat))

    def use_pictures(self, source: Camera | Playback) -> None:
        faces = self._settings.faces
        profiles = [self._coach.profile] if faces == 1 else [Profile()] * faces
        self.close()
        live = LiveFace(source, self._make_locator, profiles, self.arrived)
        self._use(Input(list(live.seats), source.name, live))

    def use_clip(self, clip: ClipData, name: str, repeat: bool) -> None:
        self.close()
        self._use(playing(clip, name, repeat))

    def use_link(self, url: str) -> None:
        parse_link(url)  # a mistyped one leaves the source as it is
        if self.input.link:
            self.use_nothing()  # it may hold the same port
        link = Receiver(url.strip(), self.arrived)
        self.close()
        self._use(Input([link], link.url, link=link))

    def use_nothing(self) -> None:
        self.close()
        self._use(self._still())

    def use_faces(self, faces: int) -> None:
        self._settings.faces, source = faces, self.live and self.live.source
        if isinstance(source, Playback):
            self.use_video(source.path)
        elif source:
            self.use_camera(self._settings.camera)
        elif not self.input.link:
            self.input = self._still()

    def end_demonstration(self) -> None:
        self._may_demonstrate = False
        if self.input.is_demo:
            self.input = self._still()

    def fail(self, error: PuppetError) -> None:
        """Go still, which is the least surprise on a stream, and wait for a camera to come back."""
        source, had_started = self.live and self.live.source, self.live and self.live.started
        self.use_nothing()
        self.problem = str(error)
        self._notices.warn(error)
        if isinstance(source, Camera) and had_started:
            self.watch = CameraWatch(self._settings.camera or source.name)

    def update(self) -> None:
        while self._news:
            self._notices.warn(self._news.popleft())
        if self.watch and (camera := self.watch.take()):
            self.use_pictures(camera)
        elif self.watch and self.watch.problem not in ("", self.problem):
            self._do_without(self.watch.problem)
        if self.live:
            settings = self._settings
            self.live.tuning = Tuning(settings.smoothing, settings.linked_blinks, settings.hold)

    def close(self) -> None:
        self._coach.attend(None)
        for source in (self.watch, self.live, link := self.input.link):
            if source:
                source.close()
        if link and link.dropped:
            self._notices.log(
                f"{link.url}: {link.dropped} packets were dropped, as malformed or too many"
            )
        self.watch = None

    def _make_locator(self) -> Locator:
        """This runs on the tracking thread. A download that failed is not waited for again."""

        def fall_back(why: str) -> None:
            self._method = "classic"
            self._news.append(why)

        return make_locator(self._method, fall_back)

    def _use(self, source: Input) -> None:
        self.input, self._may_demonstrate = source, False
        self.problem = ""
        self._coach.attend(source.live, source.link)

    def _still(self) -> Input:
        faces = self._settings.faces
        return stillness([*self.last, *[Frame()] * faces][:faces], self._settings.hold)

    def _do_without(self, problem: str) -> None:
        self.problem = problem
        if self._may_demonstrate and not self.input.is_demo:
            self.input = demonstration(self._settings.faces)
            self._notices.log(f"{problem.rstrip('.')}. Playing {self.input.name}.")
