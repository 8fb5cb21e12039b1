"""The clean output window, and the keys."""

from imgui_bundle import imgui

from puppet.mpeg4 import EXPRESSIONS
from puppet.studio.keys import PHRASES, bindings, key_label
from puppet.studio.panels import links
from puppet.studio.panels.record import size_menu
from puppet.studio.screen import OUTPUT_TITLE
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.state import Ui

KEY_COLOURS = {"#00ff00": "Green", "#0000ff": "Blue", "#ff00ff": "Pink", "": "Scene"}
_SCALES = {0.0: "Automatic", 1.0: "100%", 1.25: "125%", 1.5: "150%", 2.0: "200%"}
_KEY_WIDTH = 48


def draw(ui: Ui, session: Session) -> None:
    if w.page(ui, "Window and keys", "Other programs") == "Other programs":
        links.draw(ui, session)
        return
    _output(ui, session)
    _keys(ui, session)
    w.heading(ui, "This window")
    w.labelled(ui, "Text size")
    scale = session.settings.scale
    if (
        picked := w.menu(ui, "Text size", _SCALES.get(scale, f"{scale:.0%}"), lambda: _SCALES)
    ) is not None:
        session.settings.scale = picked


def _output(ui: Ui, session: Session) -> None:
    settings, screen = session.settings, ui.screen
    if screen.output:
        if w.button(ui, "Close output window", "xmark", width=w.room()):
            screen.close_output()
    else:
        tip = "Only the live avatar, with no controls."
        if w.button(
            ui, "Open output window", "up_right_from_square", tip, style="main", width=w.room()
        ):
            ui.do(screen.open_output, tuple(settings.size))
    w.heading(ui, "Behind the avatar")
    settings.key_colour = w.segments(
        ui, KEY_COLOURS, settings.key_colour, "Pick a colour that the avatar does not wear."
    )
    size_menu(ui, session, "Size")
    w.paragraph(
        ui,
        f"In OBS, add a Window Capture of \u201c{OUTPUT_TITLE}\u201d, then a"
        " Chroma Key filter with Similarity near 200.",
    )


def _keys(ui: Ui, session: Session) -> None:
    settings = session.settings
    w.heading(ui, "Hold a key for an expression")
    _bindings(ui, session, list(EXPRESSIONS))
    w.heading(ui, "Other keys")
    _bindings(
        ui, session, ["record", "resting face", "stop speaking", *PHRASES[: len(settings.phrases)]]
    )
    tip = "So that they work while a game has the focus."
    settings.global_keys = w.switch(ui, "Keys work in other programs", settings.global_keys, tip)
    if settings.global_keys:
        w.paragraph(
            ui,
            "There, hold Ctrl+Shift as well, so that typing sets nothing off. F keys work alone.",
        )


def _bindings(ui: Ui, session: Session, actions: list[str]) -> None:
    keyboard, keys, half = ui.keyboard, bindings(session.settings), w.share(2)
    held = dict(zip(EXPRESSIONS, session.directing.held, strict=True))
    for number, action in enumerate(actions):
        if number % 2:
            imgui.same_line()
        waiting = keyboard.rebinding == action
        clicked, box = w.hot_area(
            ui,
            f"Key for {action}",
            half,
            tip="Click, then press a key. Delete leaves it with none.",
        )
        w.fill(box, theme.RAISED if imgui.is_item_hovered() else theme.CARD)
        cap = (box[0] + half - _KEY_WIDTH + 8, box[1] + 4, _KEY_WIDTH - 12, box[3] - 8)
        lit = waiting or held.get(action)
        w.fill(cap, theme.ACCENT if lit else theme.HOVERED, 5)
        with w.font(ui, theme.SMALL):
            w.put(
                ui,
                "Press a key" if waiting else action.capitalize(),
                (box[0] + 10, box[1], half - _KEY_WIDTH - 2, box[3]),
            )
        with w.font(ui, theme.TINY, bold=True):
            w.put(
                ui,
                "?" if waiting else key_label(keys[action]),
                cap,
                theme.ON_ACCENT if lit else theme.TEXT,
                0.5,
            )
        if clicked:
            keyboard.rebinding = None if waiting else action
        elif waiting and imgui.is_mouse_clicked(0) and not imgui.is_item_hovered():
            keyboard.rebinding = None
