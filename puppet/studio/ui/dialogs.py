"""Questions that the window asks: yes or no, and a name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from imgui_bundle import imgui

from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import button, paragraph, room, text_box

_BUTTON_WIDTH = 104


def draw(ui: Ui) -> None:
    # One dialog's answer may open the next.
    if (dialog := ui.dialog) and not dialog.draw(ui) and ui.dialog is dialog:
        ui.dialog = None


@contextmanager
def modal(ui: Ui, title: str, width: float) -> Iterator[None]:
    kind = imgui.WindowFlags_
    if not imgui.is_popup_open("dialog"):
        imgui.open_popup("dialog")
    imgui.set_next_window_pos(imgui.get_io().display_size * 0.5, pivot=(0.5, 0.5))
    imgui.set_next_window_size((width, 0))
    imgui.push_style_color(imgui.Col_.popup_bg, theme.PANEL)
    imgui.begin_popup_modal("dialog", flags=kind.no_title_bar | kind.no_resize | kind.no_move)
    imgui.pop_style_color()
    paragraph(ui, title, theme.TEXT, 18)
    imgui.dummy((0, 2))
    yield
    imgui.end_popup()


def answer(ui: Ui, yes: str, style: str = "main", given: bool = False) -> bool | None:
    """Show the buttons, and close the dialog once one is pressed."""
    imgui.dummy((0, 2))
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + room() - 2 * _BUTTON_WIDTH - 8)
    no = button(ui, "Cancel", width=_BUTTON_WIDTH) or imgui.is_key_pressed(imgui.Key.escape)
    imgui.same_line()
    given = button(ui, f"{yes}!", style=style, width=_BUTTON_WIDTH, text=yes) or given
    if given or no:
        imgui.close_current_popup()
        return given
    return None


@dataclass
class Confirm:
    question: str
    detail: str
    yes: str
    action: Callable[[], object]

    def draw(self, ui: Ui) -> bool:
        with modal(ui, self.question, 400):
            paragraph(ui, self.detail, size=theme.BUTTON)
            agreed = answer(ui, self.yes, "red")
        if agreed:
            ui.do(self.action)
        return agreed is None


@dataclass
class AskName:
    question: str
    suggestion: str
    action: Callable[[str], object]
    verb: str = "Save"
    _fresh: bool = True

    def draw(self, ui: Ui) -> bool:
        with modal(ui, self.question, 400):
            if self._fresh:
                ui.texts["Name"] = self.suggestion.encode(errors="replace").decode()
                self._fresh = False
                imgui.set_keyboard_focus_here()
            agreed = answer(ui, self.verb, given=text_box(ui, "Name", "Name"))
        if agreed and (name := " ".join(ui.texts["Name"].split())[:60]):
            ui.do(self.action, name)
        return agreed is None
