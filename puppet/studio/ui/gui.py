"""Dear ImGui in a pygame window: its input and its drawing."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import pygame
from imgui_bundle import imgui

from puppet.studio.ui import theme

_BUTTONS = {pygame.BUTTON_LEFT: 0, pygame.BUTTON_RIGHT: 1, pygame.BUTTON_MIDDLE: 2}
_MODIFIERS = {
    pygame.KMOD_CTRL: imgui.Key.mod_ctrl, pygame.KMOD_SHIFT: imgui.Key.mod_shift,
    pygame.KMOD_ALT: imgui.Key.mod_alt, pygame.KMOD_GUI: imgui.Key.mod_super,
}  # fmt: skip
_KEYS = {
    pygame.K_RETURN: imgui.Key.enter, pygame.K_KP_ENTER: imgui.Key.keypad_enter,
    pygame.K_PAGEUP: imgui.Key.page_up, pygame.K_PAGEDOWN: imgui.Key.page_down,
    pygame.K_LEFT: imgui.Key.left_arrow, pygame.K_RIGHT: imgui.Key.right_arrow,
    pygame.K_UP: imgui.Key.up_arrow, pygame.K_DOWN: imgui.Key.down_arrow,
    pygame.K_TAB: imgui.Key.tab, pygame.K_HOME: imgui.Key.home, pygame.K_END: imgui.Key.end,
    pygame.K_INSERT: imgui.Key.insert, pygame.K_DELETE: imgui.Key.delete,
    pygame.K_BACKSPACE: imgui.Key.backspace, pygame.K_SPACE: imgui.Key.space,
    pygame.K_ESCAPE: imgui.Key.escape,
    **{ord(letter): imgui.Key[letter] for letter in "acvxyz"},
}  # fmt: skip


class Gui:
    def __init__(self) -> None:
        self._context = imgui.create_context()
        self._io = imgui.get_io()
        self._io.set_ini_filename("")
        self._io.config_error_recovery_enable_assert = False  # a panel that fails is closed for it
        self._io.config_error_recovery_enable_tooltip = False
        system = imgui.get_platform_io()
        system.platform_get_clipboard_text_fn = _pasted
        system.platform_set_clipboard_text_fn = lambda _, text: pygame.scrap.put_text(text)
        self.fonts = theme.load_fonts()
        theme.apply_theme()
        imgui.backends.opengl3_init("#version 330 core")
        self._drawn_at, self._mouse_scale = time.perf_counter(), 1.0
        self._composing, self._taking_text = "", True

    @property
    def typing(self) -> bool:
        return self._io.want_text_input

    def handle(self, event: pygame.event.Event) -> None:
        io = self._io
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            io.add_mouse_pos_event(*(side / self._mouse_scale for side in event.pos))
            if event.type != pygame.MOUSEMOTION and event.button in _BUTTONS:
                io.add_mouse_button_event(
                    _BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN
                )
        elif event.type == pygame.MOUSEWHEEL:
            io.add_mouse_wheel_event(event.x, getattr(event, "precise_y", event.y))
        elif event.type == pygame.WINDOWLEAVE and not imgui.is_any_mouse_down():
            io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)
        elif event.type in (pygame.WINDOWFOCUSGAINED, pygame.WINDOWFOCUSLOST):
            io.add_focus_event(event.type == pygame.WINDOWFOCUSGAINED)
        elif event.type == pygame.TEXTEDITING:  # an input method's letters, not yet settled
            self._composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self._composing = ""
            io.add_input_characters_utf8(event.text)
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP):
            for bits, modifier in _MODIFIERS.items():
                io.add_key_event(modifier, bool(getattr(event, "mod", 0) & bits))
            if event.key in _KEYS:
                io.add_key_event(
                    _KEYS[event.key], event.type == pygame.KEYDOWN and not self._composing
                )

    @contextmanager
    def frame(self, size: tuple[float, float], pixels: float, mouse_scale: float) -> Iterator[None]:
        """`size` is in points. `pixels` and `mouse_scale` say how many of each are in one."""
        now, self._mouse_scale = time.perf_counter(), mouse_scale
        self._io.delta_time, self._drawn_at = max(now - self._drawn_at, 1e-4), now
        self._io.display_size = imgui.ImVec2(*size)
        self._io.display_framebuffer_scale = imgui.ImVec2(pixels, pixels)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()
        yield
        self._serve_input_method()
        imgui.render()
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())

    def close(self) -> None:
        imgui.backends.opengl3_shutdown()
        imgui.destroy_context(self._context)

    def _serve_input_method(self) -> None:
        """It is on only in a text box, or it would swallow the studio's keys."""
        if self.typing != self._taking_text:
            self._taking_text, self._composing = self.typing, ""
            (pygame.key.start_text_input if self.typing else pygame.key.stop_text_input)()
        if not self.typing:
            return
        caret = self._context.platform_ime_data.input_pos
        box = (caret.x, caret.y, 1, theme.FONT)
        pygame.key.set_text_input_rect([round(side * self._mouse_scale) for side in box])
        if self._composing:
            pen = imgui.get_foreground_draw_list()
            end = caret + imgui.calc_text_size(self._composing)
            pen.add_rect_filled(caret, end, theme.packed(theme.HOVERED))
            pen.add_text(caret, theme.packed(theme.TEXT), self._composing)
            pen.add_line((caret.x, end.y), end, theme.packed(theme.ACCENT))


def _pasted(_: object) -> str:
    try:
        return pygame.scrap.get_text()
    except UnicodeError, pygame.error:  # the clipboard holds something else
        return ""
