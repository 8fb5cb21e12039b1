"""Text, shapes and layout, in the theme."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import ROW, Colour, packed

Box = tuple[float, float, float, float]  # left, top, width and height
LABEL_WIDTH = 94


def icon(name: str) -> str:
    return str(getattr(icons, f"ICON_FA_{name.upper()}"))


def room() -> float:
    return imgui.get_content_region_avail().x


def share(parts: int) -> float:
    """Return the width of one of so many controls that fill a row."""
    return (room() - imgui.get_style().item_spacing.x * (parts - 1)) / parts


@contextmanager
def area(
    name: str, box: Box, padding: tuple[float, float] = (0, 0), flags: int = 0
) -> Iterator[None]:
    """A part of the window. It has no background: filling one is slow without a GPU."""
    kind = imgui.WindowFlags_
    fixed = kind.no_title_bar | kind.no_resize | kind.no_move | kind.no_bring_to_front_on_focus
    imgui.set_next_window_pos(box[:2])
    imgui.set_next_window_size(box[2:])
    imgui.push_style_var(imgui.StyleVar_.window_padding, padding)
    imgui.begin(name, flags=fixed | kind.no_background | flags)
    imgui.pop_style_var()
    try:
        yield
    finally:
        imgui.end()


@contextmanager
def font(ui: Ui, size: float, bold: bool = False) -> Iterator[None]:
    imgui.push_font(ui.fonts.bold if bold else ui.fonts.plain, size)
    yield
    imgui.pop_font()


@contextmanager
def only_if(enabled: object) -> Iterator[None]:
    imgui.begin_disabled(not enabled)
    yield
    imgui.end_disabled()


def visible_rows(count: int, step: float) -> Iterator[int]:
    """Yield the rows of a list that are in view. ImGui's clipper crashes if a fault abandons it."""
    top, scrolled = imgui.get_cursor_pos_y(), imgui.get_scroll_y()
    first = max(int((scrolled - top) / step), 0)
    for number in range(first, min(first + int(imgui.get_window_height() / step) + 2, count)):
        imgui.set_cursor_pos_y(top + number * step)
        yield number
    imgui.set_cursor_pos_y(top + count * step)
    imgui.dummy((0, 0))


def paragraph(ui: Ui, text: str, colour: Colour = theme.MUTED, size: float = theme.SMALL) -> None:
    with font(ui, size):
        imgui.push_style_color(imgui.Col_.text, colour)
        imgui.push_text_wrap_pos(0)
        imgui.text_unformatted(ui.legible(text))
        imgui.pop_text_wrap_pos()
        imgui.pop_style_color()


def heading(ui: Ui, text: str) -> None:
    imgui.dummy((0, 3))
    with font(ui, theme.TINY, bold=True):
        imgui.text_colored(theme.MUTED, text.upper())


def shortened(ui: Ui, text: str, width: float) -> str:
    text = ui.legible(" ".join(text[:200].split()))
    if imgui.calc_text_size(text).x <= width:
        return text
    while text and (over := imgui.calc_text_size(text + "\u2026").x - width) > 0:
        text = text[: -max(int(over / 20), 1)]
    return text.rstrip() + "\u2026"


def put(ui: Ui, text: str, box: Box, colour: Colour = theme.TEXT, align: float = 0.0) -> None:
    """Draw a line of text in the middle of a box's height. It takes no room in the layout."""
    text = shortened(ui, text, box[2]) if len(text) > 2 else text
    size = imgui.calc_text_size(text)
    place = (round(box[0] + (box[2] - size.x) * align), round(box[1] + (box[3] - size.y) / 2))
    imgui.get_window_draw_list().add_text(place, packed(colour), text)


def fill(box: Box, colour: Colour, rounding: float = 7, alpha: float = 1.0) -> None:
    corner = (box[0] + box[2], box[1] + box[3])
    imgui.get_window_draw_list().add_rect_filled(box[:2], corner, packed(colour, alpha), rounding)


def labelled(ui: Ui, name: str) -> None:
    corner = imgui.get_cursor_screen_pos()
    put(ui, name, (corner.x, corner.y, LABEL_WIDTH - 4, ROW))
    imgui.set_cursor_screen_pos((corner.x + LABEL_WIDTH, corner.y))


def progress(done: float, width: float = 0) -> None:
    corner, width = imgui.get_cursor_screen_pos(), width or room()
    fill((corner.x, corner.y, width, 5), theme.RAISED, 2.5)
    fill((corner.x, corner.y, width * min(max(done, 0), 1), 5), theme.ACCENT, 2.5)
    imgui.dummy((width, 5))


def clock_text(seconds: float, tenths: bool = False) -> str:
    minutes, rest = divmod(int(seconds * 10), 600)
    return f"{minutes}:{rest // 10:02}" + (f".{rest % 10}" if tenths else "")
