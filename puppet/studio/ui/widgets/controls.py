"""Buttons, switches and boxes. Each has a name, by which `Ui` knows it."""

from imgui_bundle import imgui

from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import ROW, Colour, packed
from puppet.studio.ui.widgets.drawing import Box, fill, font, icon, put, room

_ICON_GAP = 7
_STYLES = {
    "plain": (theme.RAISED, theme.HOVERED, theme.TEXT),
    "main": (theme.ACCENT, theme.ACCENT_LIGHT, theme.ON_ACCENT),
    "red": (theme.RED, theme.RED_LIGHT, theme.TEXT),
    "quiet": (theme.CLEAR, theme.RAISED, theme.MUTED),
    "lit": (theme.CLEAR, theme.RAISED, theme.ACCENT),
}


def hot_area(
    ui: Ui, name: str, width: float, height: float = ROW, tip: str = ""
) -> tuple[bool, Box]:
    """Return whether it was clicked, and where it is, for a control that draws itself."""
    corner, width = imgui.get_cursor_screen_pos(), max(width, 1)
    clicked = imgui.invisible_button(ui.legible(name), (width, height))
    ui.spot(name, tip)
    return clicked, (corner.x, corner.y, width, height)


def button(
    ui: Ui,
    name: str,
    symbol: str = "",
    tip: str = "",
    *,
    style: str = "plain",
    width: float = 0,
    height: float = ROW,
    text: str | None = None,
    tint: Colour | None = None,
) -> bool:
    """It shows its name, unless given a `text`."""
    words = name if text is None else text
    style = "plain" if style == "main" and imgui.get_style().alpha < 1 else style  # disabled
    usual, hovered, ink = _STYLES[style]
    with font(ui, theme.FONT if height > ROW else theme.BUTTON, bold=style in ("main", "red")):
        before = imgui.calc_text_size(icon(symbol)).x + _ICON_GAP * bool(words) if symbol else 0
        natural = before + imgui.calc_text_size(ui.legible(words)).x
        clicked, box = hot_area(ui, name, width or (natural + 24 if words else height), height, tip)
        fill(box, hovered if imgui.is_item_hovered() else usual)
        left = box[0] + max((box[2] - natural) / 2, 6 * bool(words))
        put(ui, symbol and icon(symbol), (left, box[1], before, height), tint or ink)
        put(ui, words, (left + before, box[1], box[0] + box[2] - left - before - 2, height), ink)
    return clicked


def icon_button(ui: Ui, name: str, symbol: str, tip: str = "", style: str = "quiet") -> bool:
    return button(ui, name, symbol, tip or name, style=style, text="")


def switch(ui: Ui, name: str, on: bool, tip: str = "") -> bool:
    """Return whether it is on now."""
    clicked, (left, top, width, height) = hot_area(ui, name, room(), 26, tip)
    on ^= clicked
    put(ui, name, (left, top, width - 44, height))
    track = (left + width - 36, top + 3, 36, 20)
    fill(
        track,
        theme.ACCENT if on else theme.HOVERED if imgui.is_item_hovered() else theme.RAISED,
        10,
    )
    knob = (track[0] + (26 if on else 10), top + 13)
    imgui.get_window_draw_list().add_circle_filled(
        knob, 7, packed(theme.ON_ACCENT if on else theme.MUTED)
    )
    return on


def text_box(ui: Ui, name: str, hint: str, width: float = 0, tip: str = "") -> bool:
    """Return whether Enter was pressed. Its text is `ui.texts[name]`."""
    imgui.set_next_item_width(width or room())
    _, ui.texts[name] = imgui.input_text_with_hint(f"##{name}", hint, ui.texts[name])
    ui.legible(ui.texts[name])
    entered = any(
        imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter)
    )
    ui.spot(name, tip)
    return imgui.is_item_deactivated() and entered


def colour_well(ui: Ui, name: str, colour: Colour) -> str | None:
    """Return a colour that was just picked, as #rrggbb."""
    flags = imgui.ColorEditFlags_
    changed, picked = imgui.color_edit3(
        f"##{name}",
        list(colour[:3]),
        flags.no_inputs | flags.no_tooltip | flags.no_side_preview | flags.no_options,
    )
    ui.spot(name)
    return (
        "#" + bytes(round(255 * min(max(level, 0), 1)) for level in picked).hex()
        if changed
        else None
    )
