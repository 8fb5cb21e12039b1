"""Asking the system whether some keys are down. Nothing else that is typed is seen."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from puppet.errors import PuppetError, cause

# By SDL's name for a key: X11's name, then Windows's and macOS's codes.
_NAMED: dict[str, tuple[str, int, int | None]] = {
    "left ctrl": ("Control_L", 0xA2, 59), "right ctrl": ("Control_R", 0xA3, 62),
    "left shift": ("Shift_L", 0xA0, 56), "right shift": ("Shift_R", 0xA1, 60),
    "backspace": ("BackSpace", 0x08, 51), "tab": ("Tab", 0x09, 48), "return": ("Return", 0x0D, 36),
    "escape": ("Escape", 0x1B, 53), "space": ("space", 0x20, 49), "delete": ("Delete", 0x2E, 117),
    "page up": ("Prior", 0x21, 116), "page down": ("Next", 0x22, 121), "end": ("End", 0x23, 119),
    "home": ("Home", 0x24, 115), "left": ("Left", 0x25, 123), "up": ("Up", 0x26, 126),
    "right": ("Right", 0x27, 124), "down": ("Down", 0x28, 125), "insert": ("Insert", 0x2D, None),
    "pause": ("Pause", 0x13, None), "scroll lock": ("Scroll_Lock", 0x91, None),
}  # fmt: skip
_MAC_F = (
    122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90,
)  # fmt: skip
_MAC_NUMBER_PAD = (82, 83, 84, 85, 86, 87, 88, 89, 91, 92)
_NAMED |= {
    f"f{n + 1}": (f"F{n + 1}", 0x70 + n, _MAC_F[n] if n < len(_MAC_F) else None) for n in range(24)
}
_NAMED |= {f"[{n}]": (f"KP_{n}", 0x60 + n, code) for n, code in enumerate(_MAC_NUMBER_PAD)}
# macOS's codes are places on the keyboard. These are the signs there on an American one.
_MAC_SIGNS = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"
_MAC_HARDWARE = 1  # kCGEventSourceStateHIDSystemState


class KeyStates(NamedTuple):
    down: Callable[[Iterable[str]], set[str]]
    close: Callable[[], object] = lambda: None


def key_states() -> KeyStates:
    if sys.platform == "win32":
        return on_windows(ctypes.WinDLL("user32"))
    if sys.platform == "darwin":
        return on_macos(
            ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
        )
    return _on_x11()


def on_windows(user32: Any) -> KeyStates:
    def is_down(key: str) -> bool:
        if key in _NAMED:
            code = _NAMED[key][1]
        else:
            code = user32.VkKeyScanW(ord(key)) & 0xFF if len(key) == 1 else 0xFF
        return code != 0xFF and bool(user32.GetAsyncKeyState(code) & 0x8000)

    return KeyStates(lambda keys: set(filter(is_down, keys)))


def on_macos(graphics: Any) -> KeyStates:
    graphics.CGRequestListenEventAccess()  # it asks the user, once, to allow Input Monitoring
    codes = {sign: code for code, sign in enumerate(_MAC_SIGNS)}
    codes |= {key: code for key, (_, _, code) in _NAMED.items() if code is not None}

    def is_down(key: str) -> bool:
        return key in codes and bool(graphics.CGEventSourceKeyState(_MAC_HARDWARE, codes[key]) & 1)

    return KeyStates(lambda keys: set(filter(is_down, keys)))


def _on_x11() -> KeyStates:
    from Xlib import XK
    from Xlib.display import Display

    try:
        display = Display(os.environ["DISPLAY"])
    except Exception as error:  # its errors have no common base
        raise PuppetError(f"Global keys need X11 or XWayland ({cause(error)})") from error

    def code(key: str) -> int:
        name = _NAMED[key][0] if key in _NAMED else key.title()
        symbol = ord(key) if len(key) == 1 else XK.string_to_keysym(name)
        return int(display.keysym_to_keycode(symbol))

    def down(keys: Iterable[str]) -> set[str]:
        bits = int.from_bytes(bytes(display.query_keymap()), "little")
        return {key for key in keys if bits >> code(key) & 1}

    return KeyStates(down, display.close)
