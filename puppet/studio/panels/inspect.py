"""Each step of the classic tracker on the newest picture. They all show the person, so it asks."""

import time
from dataclasses import dataclass, field
from functools import partial

from imgui_bundle import imgui

from puppet.studio.jobs import Job
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.state import Ui
from puppet.vision.shape import Image

_EVERY_S = 0.5
_PIXELS, _COLUMNS = 300, 4
_Tiles = list[tuple[str, str, Image]]


@dataclass
class _Shown:
    tiles: list[tuple[str, str, imgui.ImTextureRef]] = field(default_factory=list)
    chosen: int = 7
    job: Job | None = None
    asked_at: float = 0.0
    frozen: bool = False


def draw(ui: Ui, session: Session) -> None:
    shown: _Shown = ui.memory.setdefault("inspect", _Shown())
    glance = session.driver.live and session.driver.live.glance
    tip = "Anyone who sees this window will see it."
    ui.shows_picture = w.switch(ui, "Show my picture", ui.shows_picture, tip)
    if not (glance and ui.shows_picture):
        shown.tiles, shown.frozen = [], False
        need = (
            "Each step shows your face, so they are hidden until you ask."
            if glance
            else "It needs a camera or a video: choose one under Face."
        )
        w.paragraph(ui, f"See how the classic tracker finds and reads a face, step by step. {need}")
        return
    shown.frozen = w.switch(
        ui, "Freeze", shown.frozen, "Keep this picture, to look through its steps."
    )
    busy = shown.job in session.jobs.running or time.monotonic() - shown.asked_at < _EVERY_S
    if not (busy or shown.frozen):
        shown.asked_at = time.monotonic()
        shown.job = session.jobs.start("", partial(_tiles, glance.rgb), partial(_keep, ui, shown))
    if shown.tiles:
        _steps(ui, shown, session.settings.mirror)


def _tiles(rgb: Image) -> _Tiles:
    from puppet.vision.inspection import inspect_picture

    return list(inspect_picture(rgb, _PIXELS))


def _keep(ui: Ui, shown: _Shown, tiles: _Tiles) -> None:
    if not (shown.frozen and shown.tiles):
        shown.tiles = [
            (title, caption, ui.picture(f"step {title}", rgb)) for title, caption, rgb in tiles
        ]


def _steps(ui: Ui, shown: _Shown, mirror: bool) -> None:
    def picture(texture: imgui.ImTextureRef, box: w.Box) -> None:
        corner = (box[0] + box[2], box[1] + box[3])
        imgui.get_window_draw_list().add_image_rounded(
            texture, box[:2], corner, (int(mirror), 0), (1 - mirror, 1), 0xFFFFFFFF, 7
        )

    title, caption, texture = shown.tiles[shown.chosen]
    picture(texture, w.hot_area(ui, "Step", w.room(), w.room())[1])
    w.paragraph(ui, f"{shown.chosen + 1}. {title}", theme.TEXT, theme.BUTTON)
    w.paragraph(ui, caption)
    side = w.share(_COLUMNS)
    for number, (title, _, texture) in enumerate(shown.tiles):
        if number % _COLUMNS:
            imgui.same_line()
        clicked, (left, top, _, _) = w.hot_area(ui, title, side, side, title)
        if number == shown.chosen:
            w.fill((left - 2, top - 2, side + 4, side + 4), theme.ACCENT, 9)
        picture(texture, (left, top, side, side))
        shown.chosen = number if clicked else shown.chosen
