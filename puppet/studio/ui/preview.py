"""What the tracker sees. The person's picture is drawn only when they ask: windows get streamed."""

from typing import cast

import cv2
import numpy as np
from imgui_bundle import imgui

from puppet.mpeg4 import Floats
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import packed
from puppet.vision.live import Glance
from puppet.vision.shape import OUTLINES, Image

_HEIGHT, _FOOT = 176, 30
_COLOURS = (theme.ACCENT, theme.WARNING, (0.6, 0.7, 1, 1), theme.RED_LIGHT)


def draw(ui: Ui, session: Session) -> None:
    live, corner, width = session.driver.live, imgui.get_cursor_screen_pos(), w.room()
    box = (corner.x, corner.y, width, _HEIGHT)
    w.fill((*box[:3], _HEIGHT + _FOOT), theme.RAIL, 9)
    if live and (glance := live.glance):
        _glance(ui, glance, box, session.settings.mirror)
        seen = sum(face is not None for face in glance.faces)
        state = ("Face lost", "Following")[seen] if seen < 2 else f"Following {seen}"
        words = f"{state}  \u00b7  {live.rate:.0f} fps  \u00b7  {1000 * ui.latency_s:.0f} ms"
        colour = theme.ACCENT if seen else theme.WARNING
    else:
        with w.font(ui, 34):
            w.put(ui, w.icon("video" if live else "video_slash"), box, theme.HOVERED, 0.5)
        words, colour = "Starting\u2026" if live else "Not following anyone", theme.FAINT
    imgui.set_cursor_screen_pos((corner.x, corner.y + _HEIGHT))
    tip = "Pictures followed each second, and the time from a picture to its pose on screen."
    _, foot = w.hot_area(ui, "Tracking state", width - _FOOT - 6, _FOOT, tip)
    imgui.get_window_draw_list().add_circle_filled(
        (foot[0] + 15, foot[1] + _FOOT / 2), 4, packed(colour)
    )
    with w.font(ui, theme.SMALL):
        w.put(ui, words, (foot[0] + 27, foot[1], foot[2] - 27, _FOOT), theme.MUTED)
    imgui.same_line(spacing=2)
    tip = (
        "Hide my picture"
        if ui.shows_picture
        else "Show my picture. Anyone who sees this window will see it."
    )
    symbol, style = ("eye", "lit") if ui.shows_picture else ("eye_slash", "quiet")
    ui.shows_picture ^= w.icon_button(ui, "Show my picture", symbol, tip, style)


def _glance(ui: Ui, glance: Glance, box: w.Box, mirror: bool) -> None:
    size = np.array(glance.rgb.shape[1::-1], float)
    pen, middle = imgui.get_window_draw_list(), np.add(box[:2], np.divide(box[2:], 2))
    centre, zoom = size / 2, float(min(np.divide(box[2:], size)))
    flip = np.array([-1 if mirror else 1, 1])
    faces = [face.pixels for face in glance.faces if face]
    if ui.shows_picture:
        step = max(int(size[0] // 640), 1)
        wanted = np.maximum(size * zoom * imgui.get_io().display_framebuffer_scale.x, 1).astype(int)
        small = cv2.resize(
            glance.rgb[::step, ::step], wanted.tolist(), interpolation=cv2.INTER_LINEAR
        )
        first, last = (tuple(middle + side * size * zoom / 2) for side in (-1, 1))
        texture = ui.picture("preview", cast(Image, small))
        pen.add_image_rounded(
            texture, first, last, (int(mirror), 0), (1 - mirror, 1), 0xFFFFFFFF, 9
        )
    elif faces:
        centre, zoom = _closer(ui, np.vstack(faces), box)
    pen.push_clip_rect(box[:2], (box[0] + box[2], box[1] + box[3]), True)
    for face, colour in zip(glance.faces, _COLOURS, strict=False):
        if face:
            places = [
                tuple(place) for place in (middle + (face.pixels - centre) * zoom * flip).tolist()
            ]
            for line in OUTLINES:
                pen.add_polyline(
                    [places[row] for row in line], packed(colour, 0.5), thickness=1.0, flags=0
                )
            for place in places:
                pen.add_circle_filled(place, 1.1 if ui.shows_picture else 1.5, packed(colour), 6)
    pen.pop_clip_rect()


def _closer(ui: Ui, points: Floats, box: w.Box) -> tuple[Floats, float]:
    """With no picture to fit, the view drifts in on the faces."""
    aim = np.r_[
        (points.min(0) + points.max(0)) / 2,
        min(0.78 * np.divide(box[2:], np.ptp(points, axis=0) + 1)),
    ]
    view = ui.memory.get("preview", aim)
    view = ui.memory["preview"] = view + (aim - view) * 0.08
    return view[:2], float(view[2])
