"""Notices, and work in progress, as cards over the foot of the stage."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

from puppet.studio.notices import Notice
from puppet.studio.recording.exports import Export
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Box, button, icon, icon_button, progress, shortened

_TEXT_WIDTH = 300


def draw(ui: Ui, session: Session, stage: Box) -> None:
    foot = [stage[0] + stage[2] / 2, stage[1] + stage[3] - 12]
    for export in session.shelf.exports:
        with _card(foot):
            _export(ui, export)
    for notice in reversed(session.notices.shown):
        with _card(foot):
            if not _notice(ui, notice):
                session.notices.shown = [
                    other for other in session.notices.shown if other is not notice
                ]


@contextmanager
def _card(foot: list[float]) -> Iterator[None]:
    kind = imgui.WindowFlags_
    imgui.set_next_window_pos((foot[0], foot[1]), pivot=(0.5, 1))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (12, 8))
    imgui.push_style_color(imgui.Col_.window_bg, theme.RAIL)
    # Windows are never forgotten, so a few are used in turn.
    name = f"card at {round(foot[1] / 40)}"
    imgui.begin(
        name,
        flags=kind.no_decoration
        | kind.always_auto_resize
        | kind.no_focus_on_appearing
        | kind.no_move,
    )
    imgui.pop_style_color()
    imgui.pop_style_var()
    yield
    foot[1] -= max(imgui.get_window_height(), 46) + 6
    imgui.end()


def _notice(ui: Ui, notice: Notice) -> bool:
    """Return whether it stays."""
    imgui.align_text_to_frame_padding()
    symbol, colour = (
        ("triangle_exclamation", theme.WARNING) if notice.problem else ("check", theme.ACCENT)
    )
    imgui.text_colored(colour, icon(symbol))
    imgui.same_line()
    imgui.push_text_wrap_pos(imgui.get_cursor_pos_x() + _TEXT_WIDTH)
    imgui.text_unformatted(ui.legible(notice.text[:500]))
    imgui.pop_text_wrap_pos()
    stays = True
    for number, (name, action) in enumerate(notice.actions.items(), 1):
        imgui.same_line(spacing=16 if number == 1 else 8)
        if button(
            ui,
            f"Notice: {name}",
            text=name,
            style="main" if number == len(notice.actions) else "plain",
        ):
            ui.do(action)
            stays = False
    imgui.same_line()
    return not icon_button(ui, "Dismiss", "xmark") and stays


def _export(ui: Ui, export: Export) -> None:
    job, done = export.progress()
    imgui.begin_group()
    words = "Stopping" if export.cancelled else job
    imgui.text_unformatted(shortened(ui, f"{words} {export.path.name}", _TEXT_WIDTH))
    progress(done, width=_TEXT_WIDTH)
    imgui.end_group()
    imgui.same_line(spacing=16)
    if button(ui, "Cancel export", text="Cancel"):
        ui.do(export.cancel)
