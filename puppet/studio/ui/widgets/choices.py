"""Choosing one of several: in a row, or from a menu."""

from collections.abc import Callable, Mapping

from imgui_bundle import imgui

from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import ROW
from puppet.studio.ui.widgets.controls import hot_area
from puppet.studio.ui.widgets.drawing import fill, font, icon, put, room, shortened


def segments[Option](
    ui: Ui, options: Mapping[Option, str], chosen: Option, tip: str = ""
) -> Option:
    """Return the option that is chosen now."""
    corner, width, before = imgui.get_cursor_screen_pos(), room(), chosen
    fill((corner.x, corner.y, width, ROW), theme.CARD)
    for number, (option, name) in enumerate(options.items()):
        if number:
            imgui.same_line(spacing=0)
        clicked, box = hot_area(ui, name, width / len(options), tip=tip)
        chosen, lit = option if clicked else chosen, option == before
        if lit:
            fill((box[0] + 2, box[1] + 2, box[2] - 4, ROW - 4), theme.HOVERED, 6)
        with font(ui, theme.BUTTON):
            put(ui, name, box, theme.TEXT if lit or imgui.is_item_hovered() else theme.MUTED, 0.5)
    return chosen


def page(ui: Ui, *names: str) -> str:
    """Show a choice of a panel's pages, and return the one that is open."""
    chosen = segments(ui, {name: name for name in names}, ui.memory.get(names[0], names[0]))
    ui.memory[names[0]] = chosen
    return str(chosen)


def menu[Option](
    ui: Ui,
    name: str,
    shown: str,
    options: Callable[[], Mapping[Option, str]],
    tip: str = "",
) -> Option | None:
    """Return an option that was just picked. They are listed once, as the menu opens."""
    clicked, box = hot_area(ui, name, room(), tip=tip)
    fill(box, theme.RAISED if imgui.is_item_hovered() else theme.CARD)
    put(ui, shown, (box[0] + 10, box[1], box[2] - 38, ROW))
    with font(ui, 12):
        put(ui, icon("chevron_down"), (box[0], box[1], box[2] - 10, ROW), theme.MUTED, 1)
    if clicked and ui.do(lambda: ui.memory.update(menu=options())):
        imgui.open_popup(f"{name} menu")
    picked, space = None, imgui.get_io().display_size.y
    above = space - box[1] < 330
    imgui.set_next_window_pos(
        (box[0] + box[2], box[1] + (-4 if above else ROW + 4)), pivot=(1, above)
    )
    imgui.set_next_window_size_constraints((box[2], 0), (340, 290))
    imgui.push_style_var(imgui.StyleVar_.window_padding, (12, 8))
    if imgui.begin_popup(f"{name} menu"):
        for number, (option, label) in enumerate(ui.memory["menu"].items()):
            if imgui.selectable(
                f"{shortened(ui, label, 300)}##{number}", label == shown, size=(0, 20)
            )[0]:
                picked = option
            ui.spot(f"{name}: {label}")
        imgui.end_popup()
    imgui.pop_style_var()
    return picked
