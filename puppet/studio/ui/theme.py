"""Colours, sizes and fonts. Sizes are in points, which a dense screen draws with more pixels."""

from dataclasses import dataclass
from pathlib import Path

import imgui_bundle
from imgui_bundle import imgui

Colour = tuple[float, float, float, float]


def _colour(code: str, alpha: float = 1.0) -> Colour:
    red, green, blue = (level / 255 for level in bytes.fromhex(code))
    return red, green, blue, alpha


RAIL, PANEL, CARD = _colour("101218"), _colour("181b23"), _colour("222631")
RAISED, HOVERED, LINE = _colour("2d3240"), _colour("3a4152"), _colour("2a2f3c")
TEXT, MUTED, FAINT = _colour("e9ecf2"), _colour("9ba4b5"), _colour("5d6678")
ACCENT, ACCENT_LIGHT, ON_ACCENT = _colour("3fc6b7"), _colour("6fdccf"), _colour("08211f")
WARNING, RED, RED_LIGHT = _colour("f7c363"), _colour("e5484d"), _colour("f26a6e")
CLEAR = _colour("000000", 0)

RAIL_WIDTH, PANEL_WIDTH, BAR_HEIGHT, PADDING, ROW = 78, 324, 64, 16, 30
SIDE_WIDTH = RAIL_WIDTH + PANEL_WIDTH
LARGE, FONT, BUTTON, SMALL, TINY = 23, 17, 16, 15, 14

_FONTS = Path(imgui_bundle.__file__).parent / "assets/fonts"
# Tried in turn for the scripts that Roboto lacks.
_SYSTEM_FONTS = (
    "microsoftyahei,yugothic,pingfangsc,hiraginosans,notosanscjksc,notosanscjkjp,droidsansfallback",
    "malgungothic,applesdgothicneo,nanumgothic",
    "segoeui,arialunicodems,dejavusans",
)


@dataclass(frozen=True)
class Fonts:
    plain: imgui.ImFont
    bold: imgui.ImFont


def packed(colour: Colour, alpha: float = 1.0) -> int:
    """Return a colour as a draw list takes it, dimmed inside a disabled control."""
    return imgui.get_color_u32(imgui.ImVec4(*colour[:3], colour[3] * alpha))


def load_fonts() -> Fonts:
    """The plain font comes last, since a font can be merged only into the last."""
    bold, plain = (_with_icons(f"Roboto/Roboto-{weight}.ttf") for weight in ("Bold", "Regular"))
    imgui.get_io().font_default = plain
    return Fonts(plain, bold)


def add_system_fonts() -> None:
    """Finding them is slow, so it waits until some text needs them."""
    import pygame.sysfont

    for path in filter(None, map(pygame.sysfont.match_font, _SYSTEM_FONTS)):
        _merge(path, FONT)


def _with_icons(name: str) -> imgui.ImFont:
    font = imgui.get_io().fonts.add_font_from_file_ttf(str(_FONTS / name), FONT)
    _merge(str(_FONTS / "Font_Awesome_6_Free-Solid-900.otf"), 0.82 * FONT)
    return font


def _merge(path: str, size: float) -> None:
    config = imgui.ImFontConfig()
    config.merge_mode = True
    imgui.get_io().fonts.add_font_from_file_ttf(path, size, config)


def apply_theme() -> None:
    style, place = imgui.get_style(), imgui.Col_
    style.window_padding = imgui.ImVec2(PADDING, 14)
    style.frame_padding = imgui.ImVec2(10, (ROW - FONT) / 2)
    style.item_spacing = imgui.ImVec2(8, 8)
    style.window_border_size, style.popup_border_size = 0, 1
    style.frame_rounding = style.grab_rounding = style.child_rounding = 7
    style.window_rounding = style.popup_rounding = 9
    style.scrollbar_size, style.scrollbar_rounding = 10, 5
    style.selectable_text_align = imgui.ImVec2(0, 0.5)
    style.hover_delay_normal, style.disabled_alpha = 0.45, 0.4
    for colour, places in (
        (TEXT, [place.text]),
        (MUTED, [place.text_disabled]),
        (CARD, [place.window_bg, place.popup_bg, place.frame_bg]),
        (RAISED, [place.button, place.frame_bg_hovered, place.frame_bg_active, place.header]),
        (HOVERED, [place.button_hovered, place.button_active, place.border, place.scrollbar_grab]),
        (HOVERED, [place.header_hovered, place.header_active]),
        (LINE, [place.separator]),
        (ACCENT, [place.check_mark, place.slider_grab, place.input_text_cursor]),
        ((*ACCENT[:3], 0.35), [place.text_selected_bg]),
        (CLEAR, [place.scrollbar_bg, place.nav_cursor]),
        ((0, 0, 0, 0.55), [place.modal_window_dim_bg]),
    ):
        for one in places:
            style.set_color_(one, imgui.ImVec4(*colour))
