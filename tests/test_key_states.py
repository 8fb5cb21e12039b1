"""Global keys on Windows and macOS, with stand-ins for the systems' own functions."""

from types import SimpleNamespace

from puppet.studio.key_states import on_macos, on_windows

KEYS = {"r", "1", "f1", "f12", "[7]", "escape", "left ctrl", "right shift", "é", "volumeup"}


def test_windows_is_asked_by_virtual_key_codes():
    held = {0x52, 0x7B, 0x67, 0xA2}
    user32 = SimpleNamespace(
        VkKeyScanW=lambda letter: ord(chr(letter).upper()) if letter < 128 else -1,
        # The lowest bit says only that a key has been pressed since the last call.
        GetAsyncKeyState=lambda code: -32768 if code in held else 1,
    )
    assert on_windows(user32).down(KEYS) == {"r", "f12", "[7]", "left ctrl"}


def test_macos_is_asked_by_places_on_the_keyboard():
    held = {0x0F, 0x12, 0x7A, 0x59, 0x3C, 0x32}
    graphics = SimpleNamespace(
        CGRequestListenEventAccess=lambda: True,
        # It returns one byte, and the rest of the register may hold anything.
        CGEventSourceKeyState=lambda _, code: 0x100 + (code in held),
    )
    assert on_macos(graphics).down(KEYS | {"`"}) == {"r", "1", "f1", "[7]", "right shift", "`"}
