"""The side of the window: a rail of panels, and the one that is open."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from imgui_bundle import imgui

from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import PADDING, PANEL_WIDTH, RAIL_WIDTH
from puppet.studio.ui.widgets import Box, area, fill, font, hot_area, icon, put

_TAB_HEIGHT = 62


class Panel(NamedTuple):
    symbol: str
    tip: str
    draw: Callable[[Ui, Session], None]


def draw(ui: Ui, session: Session, box: Box, panels: Mapping[str, Panel]) -> None:
    left, top, _, height = box
    rail = (left + PANEL_WIDTH, top, RAIL_WIDTH, height)
    with area("rail", rail, (0, 10), imgui.WindowFlags_.no_scrollbar):
        fill(rail, theme.RAIL, 0)
        for name, panel in panels.items():
            _tab(ui, name, panel)
    with area(f"{ui.panel} panel", (left, top, PANEL_WIDTH, height), (PADDING, PADDING)):
        with font(ui, theme.LARGE, bold=True):
            imgui.text_unformatted(ui.panel)
        imgui.dummy((0, 0))
        ui.guarded(panels[ui.panel].draw, ui, session)


def _tab(ui: Ui, name: str, panel: Panel) -> None:
    clicked, (left, top, width, _) = hot_area(
        ui, f"{name} panel", RAIL_WIDTH, _TAB_HEIGHT - 8, panel.tip
    )
    ui.panel = name if clicked else ui.panel
    lit, hovered = ui.panel == name, imgui.is_item_hovered()
    if lit or hovered:
        fill(
            (left + 15, top + 2, width - 30, 32),
            theme.ACCENT if lit else theme.CARD,
            16,
            0.18 if lit else 1,
        )
    with font(ui, 20):
        put(
            ui,
            icon(panel.symbol),
            (left, top + 2, width, 31),
            theme.ACCENT if lit else theme.MUTED,
            0.5,
        )
    with font(ui, theme.TINY):
        put(
            ui,
            name,
            (left, top + 37, width, 16),
            theme.TEXT if lit or hovered else theme.MUTED,
            0.5,
        )
