"""The avatars on the stage, and changing them and the scene while the show goes on."""

from dataclasses import replace
from pathlib import Path

from puppet.api.appearance import backdrop, dressed
from puppet.api.look import Look, cast_of
from puppet.api.scene import Scene
from puppet.avatar import Rig
from puppet.errors import PuppetError
from puppet.mpeg4.clip import MAX_FACES
from puppet.render import Orbit, View
from puppet.resources import DEFAULT_AVATAR, HEAD_NAMES
from puppet.rigging.opening import open_avatar
from puppet.studio.jobs import Job, Jobs
from puppet.studio.notices import Notices
from puppet.studio.settings import Settings

MAX_GALLERY = 24
MOST_YAW, MOST_PITCH, ZOOMS = 1.6, 0.7, (0.5, 2.6)


def avatar_name(given: object) -> str:
    """Return a built-in head's name, or a path that holds from any folder."""
    name = str(given).strip().lower()
    return name if name in HEAD_NAMES else str(Path(str(given)).resolve())


class Wardrobe:
    def __init__(self, settings: Settings, notices: Notices, jobs: Jobs) -> None:
        self.chosen = 0  # the puppet that is being dressed
        self.loading: dict[int, Job] = {}
        self._settings, self._notices, self._jobs = settings, notices, jobs
        self._worn: dict[int, tuple[str, Rig, Rig]] = {}  # its name, then bare and dressed
        self._backdrop = ("", backdrop("black"))

    def name(self, place: int) -> str:
        return self._outfit(place)[0]

    def rig(self, place: int) -> Rig:
        return self._outfit(place)[2]

    def view(self) -> View:
        """Return the view as files show it."""
        settings = self._settings
        if self._backdrop[0] != settings.background:
            background = self._backdrop[1] if self._backdrop[0] else backdrop(Settings.background)
            with self._notices.reporting():
                background = backdrop(settings.background)
            self._backdrop = (settings.background, background)
        width, height = settings.size
        return View((width, height), self._backdrop[1], style=settings.style, orbit=self._orbit())

    def scene(self, faces: int, size: tuple[int, int]) -> Scene:
        rigs = [self.rig(place) for place in range(faces)]
        return Scene(Look(self.name(0), size), rigs, replace(self.view(), size=size))

    def wear(self, avatar: object, place: int | None = None) -> None:
        """Load an avatar beside the render thread. The newest choice wins."""
        name, at = avatar_name(avatar), self.chosen if place is None else place
        self._jobs.forget(self.loading.get(at))
        self.loading[at] = self._jobs.start(
            f"Loading {Path(name).name}",
            lambda: open_avatar(name),
            lambda rig: self.put_on(name, rig, at),
        )

    def put_on(self, name: str, bare: Rig, place: int) -> None:
        settings = self._settings
        self._dress(name, bare, place)
        settings.avatars = [
            *map(
                str,
                cast_of(
                    settings.avatars or [DEFAULT_AVATAR], max(len(settings.avatars), place + 1)
                ),
            )
        ]
        settings.avatars[place] = name
        if name not in (*HEAD_NAMES, *settings.gallery):
            settings.gallery = [*settings.gallery, name][-MAX_GALLERY:]
        if bare.lacks:
            self._notices.warn(f"{Path(name).name} cannot {'; or '.join(bare.lacks)}")

    def recolour(self, role: str, colour: str | None) -> None:
        """`colour` may be a picture for the skin. With none, the avatar has its own again."""
        name, bare, _ = self._outfit(self.chosen)
        colours = self._settings.colours.get(name, {}) | {role: colour or ""}
        colours = {role: colour for role, colour in colours.items() if colour}
        self._worn[self.chosen] = (name, bare, _dressed(name, bare, colours))
        self._settings.colours[name] = colours

    def use_background(self, background: str) -> None:
        self._backdrop = (background, backdrop(background))
        self._settings.background = background

    def turn(self, yaw: float, pitch: float, zoom: float) -> None:
        now = self._orbit()
        self._settings.orbit = [now.yaw + yaw, now.pitch + pitch, now.zoom * zoom]
        self._settings.orbit = [round(part, 4) for part in vars(self._orbit()).values()]

    def _orbit(self) -> Orbit:
        ranges = ((-MOST_YAW, MOST_YAW), (-MOST_PITCH, MOST_PITCH), ZOOMS)
        parts = zip(self._settings.orbit, ranges, strict=True)
        return Orbit(*(min(max(part, least), most) for part, (least, most) in parts))

    def _outfit(self, place: int) -> tuple[str, Rig, Rig]:
        if place not in self._worn:
            name = str(cast_of(self._settings.avatars or [DEFAULT_AVATAR], MAX_FACES)[place])
            # A file may be slow or gone, so a built-in head stands in for it meanwhile.
            at_once = name if name in HEAD_NAMES else HEAD_NAMES[place]
            self._dress(at_once, open_avatar(at_once), place)
            if name != at_once:
                self.wear(name, place)
        return self._worn[place]

    def _dress(self, name: str, bare: Rig, place: int) -> None:
        try:
            rig = _dressed(name, bare, self._settings.colours.get(name, {}))
        except PuppetError as error:  # a skin's picture may have gone
            self._notices.warn(error)
            rig = bare
        self._worn[place] = (name, bare, rig)


def _dressed(name: str, bare: Rig, colours: dict[str, str]) -> Rig:
    skin, hair, eyes = (colours.get(role) for role in ("skin", "hair", "eyes"))
    return dressed(bare, Look(name, skin=skin, hair=hair, eyes=eyes))
