"""The slider: a label, a track with a live meter, the value, and a reset."""

from dataclasses import dataclass

from imgui_bundle import imgui

from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import packed
from puppet.studio.ui.widgets.controls import button, hot_area
from puppet.studio.ui.widgets.drawing import LABEL_WIDTH, fill, font, only_if, put, room

_HEIGHT, _KNOB, _VALUE_WIDTH, _RESET_WIDTH = 26, 7, 52, 22


@dataclass(frozen=True)
class Scale:
    least: float
    most: float
    usual: float
    step: float
    wording: str = "{:.1f}\u00d7"


def slider(
    ui: Ui,
    name: str,
    value: float,
    scale: Scale,
    tip: str = "",
    *,
    meter: float | None = None,
    label_above: bool = False,
    changed: bool | None = None,
) -> float | None:
    """Return the value that it has now, or None if it was just reset."""
    corner, width = imgui.get_cursor_screen_pos(), room()
    changed = value != scale.usual if changed is None else changed
    indent, top = (0, corner.y + 15) if label_above else (LABEL_WIDTH - _KNOB, corner.y)
    with font(ui, theme.SMALL if label_above else theme.FONT):
        place = (corner.x, corner.y, width, 16) if label_above else (corner.x, top, indent, _HEIGHT)
        put(ui, name, place, theme.MUTED if label_above and not changed else theme.TEXT)
    imgui.set_cursor_screen_pos((corner.x + indent, top))
    _, box = hot_area(ui, name, width - indent - _VALUE_WIDTH - _RESET_WIDTH, _HEIGHT, tip)
    left, length, span = box[0] + _KNOB, box[2] - 2 * _KNOB, scale.most - scale.least
    if imgui.is_item_active():
        value = scale.least + span * min(max((imgui.get_mouse_pos().x - left) / length, 0), 1)
        value = round(round(value / scale.step) * scale.step, 6)
    lit = imgui.is_item_hovered() or imgui.is_item_active()

    def across(at: float) -> float:
        return left + length * min(max((at - scale.least) / span, 0), 1)

    middle = top + _HEIGHT / 2
    fill((left, middle - 3, length, 6), theme.RAISED, 3)
    if meter is None:
        start, end = sorted((across(max(scale.least, 0)), across(value)))
        fill((start, middle - 3, end - start, 6), theme.ACCENT, 3, 0.55)
    elif meter > 0.01:
        fill((left, middle - 3, max(length * min(meter, 1), 4), 6), theme.ACCENT, 3)
    pen = imgui.get_window_draw_list()
    pen.add_circle_filled((across(value), middle), _KNOB + lit, packed(theme.TEXT))
    with font(ui, theme.SMALL):
        shown = (box[0] + box[2], top, _VALUE_WIDTH - 4, _HEIGHT)
        put(ui, scale.wording.format(value), shown, theme.TEXT if changed else theme.MUTED, 1)
    imgui.same_line(spacing=_VALUE_WIDTH)
    with only_if(changed):
        reset = button(
            ui,
            f"Reset {name}",
            "rotate_left",
            "Reset",
            style="quiet",
            text="",
            width=_RESET_WIDTH,
            height=_HEIGHT,
        )
    return None if reset else value


def setting(ui: Ui, name: str, value: float, scale: Scale, tip: str = "") -> float:
    now = slider(ui, name, value, scale, tip)
    return scale.usual if now is None else now
