"""What the window keeps between frames, that is not the studio's own."""

from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, Protocol

import moderngl
import numpy as np
from imgui_bundle import imgui

from puppet.studio.keyboard import Keyboard
from puppet.studio.notices import Notices
from puppet.studio.screen import Screen
from puppet.studio.session import Session
from puppet.studio.thumbnails import make_thumbnail, stored_thumbnail
from puppet.studio.ui import theme
from puppet.vision.shape import Image

_IN_ROBOTO = "\u052f"  # Latin, Greek and Cyrillic


class Dialog(Protocol):
    def draw(self, ui: Ui) -> bool:
        """Return whether it stays open."""


class Ui:
    def __init__(
        self, screen: Screen, keyboard: Keyboard, notices: Notices, fonts: theme.Fonts
    ) -> None:
        self.screen, self.keyboard, self.fonts, self._notices = screen, keyboard, fonts, notices
        self.panel = "Face"
        self.dialog: Dialog | None = None
        self.shows_picture = False  # never remembered: the window may be streamed next time
        self.texts: dict[str, str] = defaultdict(str)  # what is in each text box
        self.memory: dict[str, Any] = {}  # for panels, such as which of their pages is open
        self.spots: dict[str, tuple[float, float, float, float]] = {}  # each control, by its name
        self._latencies: deque[float] = deque(maxlen=30)
        self._textures: dict[str, moderngl.Texture | None] = {}
        self._explained = ""  # the control last used, which needs no tooltip
        self._pictured: set[str] = set()
        self._other_scripts: bool | None = None  # whether their fonts are loaded, once wanted

    @property
    def latency_s(self) -> float:
        """From a picture's arrival to its pose on the screen."""
        return float(np.median(self._latencies or [0]))

    def note_latency(self, seconds: float) -> None:
        self._latencies.append(seconds)

    def do(self, action: Callable[..., object], *arguments: Any) -> bool:
        """Return whether it went well. If not, the window says why."""
        with self._notices.reporting():
            action(*arguments)
            return True
        return False

    def guarded(self, draw: Callable[..., object], *arguments: Any) -> bool:
        """As `do`, for drawing: what a fault leaves open is closed."""
        before = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(before)
        if self.do(draw, *arguments):
            return True
        imgui.internal.error_recovery_try_to_recover_state(before)
        imgui.get_style().alpha = 1  # which recovering from a disabled control leaves at 0
        return False

    def spot(self, name: str, tip: str = "") -> None:
        """Name the last control, and give it a tooltip."""
        first, last = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        self.spots[name] = (first.x, first.y, last.x, last.y)
        flags = imgui.HoveredFlags_
        resting = imgui.is_item_hovered(flags.delay_normal | flags.allow_when_disabled)
        if imgui.is_item_active():
            self._explained = name
        if (
            tip
            and resting
            and name != self._explained
            and not imgui.is_any_item_active()
            and imgui.begin_tooltip()
        ):
            imgui.push_text_wrap_pos(270)
            imgui.text_unformatted(self.legible(tip))
            imgui.pop_text_wrap_pos()
            imgui.end_tooltip()

    def legible(self, text: str) -> str:
        """Return a user's text so that it can be drawn, and is not taken for a control's id."""
        if text.isascii():
            return text.replace("##", "# #")
        if self._other_scripts is None and any(c.isalpha() and c > _IN_ROBOTO for c in text):
            self._other_scripts = False
        return text.encode(errors="replace").decode().replace("##", "# #")

    def picture(self, name: str, rgb: Image) -> imgui.ImTextureRef:
        size, texture = rgb.shape[1::-1], self._textures.get(name)
        if texture is None or texture.size != size:
            if texture:
                texture.release()
            texture = self._textures[name] = self.screen.context.texture((size[0], size[1]), 3)
        texture.write(np.ascontiguousarray(rgb))
        return imgui.ImTextureRef(texture.glo)

    def thumbnail(self, avatar: str) -> imgui.ImTextureRef | None:
        if avatar not in self._textures:
            self._textures[avatar] = None
            if stored := stored_thumbnail(avatar):
                self.picture(avatar, np.asarray(stored))
        texture = self._textures[avatar]
        return imgui.ImTextureRef(texture.glo) if texture else None

    def prepare(self, session: Session) -> None:
        """Do what cannot be done within a frame."""
        self.spots.clear()
        if self._other_scripts is False:
            self._other_scripts = True
            self.do(theme.add_system_fonts)
        for place in range(len(session.shown_puppets)):
            name = session.wardrobe.name(place)
            if name in session.settings.gallery and name not in self._pictured:
                self._pictured.add(name)
                made = make_thumbnail(self.screen.stage, name, session.wardrobe.rig(place))
                self.picture(name, np.asarray(made))
