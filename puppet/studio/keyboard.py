"""From keys, in the window or elsewhere, to the studio's actions."""

import pygame

from puppet.studio.global_keys import GlobalKeys
from puppet.studio.keys import DEFAULTS, bindings, rebind
from puppet.studio.session import Session

_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI
_UNBINDS = ("backspace", "delete")
_MODIFIERS = ("ctrl", "shift", "alt", "meta", "gui", "super", "caps lock", "numlock")


class Keyboard:
    def __init__(self, session: Session) -> None:
        self.rebinding: str | None = None  # the action that the next key is for
        self._session = session
        self._down: set[str] = set()
        self._held: set[str] = set()
        self._global: GlobalKeys | None = None
        self._focused: set[object] = set()

    def handle(self, event: pygame.event.Event, typing: bool) -> None:
        if event.type == pygame.WINDOWFOCUSGAINED:
            self._focused.add(getattr(event, "window", None))
        elif event.type == pygame.WINDOWFOCUSLOST:  # a key let go elsewhere is never heard of
            self._focused.discard(getattr(event, "window", None))
            self._down.clear()
        if event.type not in (pygame.KEYDOWN, pygame.KEYUP):
            return
        key = pygame.key.name(event.key)
        if event.type == pygame.KEYUP:
            self._down.discard(key)
        elif self.rebinding and key and not key.endswith(_MODIFIERS):
            if key != "escape" or DEFAULTS[self.rebinding] == key:
                rebind(self._session.settings, self.rebinding, key * (key not in _UNBINDS))
            self.rebinding = None
        elif typing and key == "escape":  # it leaves the box, and is what anyone tries for Stop
            self._session.voice.speaker.stop()
        elif not typing and key not in self._down | self._held and not _is_shortcut(event):
            self._down.add(key)
            self._press(key)

    def update(self) -> None:
        session, keys = self._session, bindings(self._session.settings)
        if session.settings.global_keys != bool(self._global):
            self.close()
            wanted, session.settings.global_keys = session.settings.global_keys, False
            with session.notices.reporting():
                self._global = GlobalKeys(set()) if wanted else None
                session.settings.global_keys = wanted
        before, self._held = self._held, set()
        if self._global:
            # Ctrl+Shift+C copies in a terminal, and must not change a stored resting face.
            self._global.keys = {
                key for action, key in keys.items() if key and action != "resting face"
            }
            elsewhere = self._global.held()
            self._held = elsewhere & before if self._focused else elsewhere
        for key in self._held - before - self._down:
            self._press(key)
        session.hold({action for action, key in keys.items() if key in self._down | self._held})

    def close(self) -> None:
        if self._global:
            self._global.close()
        self._global = None

    def _press(self, key: str) -> None:
        for action in (
            a for a, own in bindings(self._session.settings).items() if key and own == key
        ):
            with self._session.notices.reporting():
                self._session.press(action)


def _is_shortcut(event: pygame.event.Event) -> bool:
    """Ctrl+C is not C. Ctrl+Shift+C is, since that is how it is pressed in other programs."""
    held = getattr(event, "mod", 0)
    chord = held & pygame.KMOD_CTRL and held & pygame.KMOD_SHIFT
    return bool(held & _SHORTCUT) and not chord
