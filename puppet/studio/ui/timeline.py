"""The timeline of a take that is being watched: play, scrub, loop and trim."""

import numpy as np
from imgui_bundle import imgui

from puppet.studio.recording.review import Review
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Box, button, clock_text, fill, font, hot_area, put

_HEIGHT, _HANDLE, _CLOCK_WIDTH = 40, 10, 50


def draw(ui: Ui, session: Session, review: Review, width: float) -> None:
    start = imgui.get_cursor_screen_pos().x
    if button(
        ui,
        "Back to live",
        "arrow_left",
        "Back to your own performance",
        height=_HEIGHT,
        text="Live",
    ):
        ui.do(session.go_live)
    imgui.same_line()
    spaced = imgui.is_key_pressed(imgui.Key.space, False) and not imgui.get_io().want_text_input
    if (
        button(
            ui,
            "Play",
            "pause" if review.playing else "play",
            "Play or pause. Key: Space",
            height=_HEIGHT,
            text="",
        )
        or spaced
    ):
        ui.do(review.pause) if review.playing else ui.do(review.play, session.world.now)
    imgui.same_line()
    style = "lit" if review.loop else "quiet"
    review.loop ^= button(
        ui, "Loop", "repeat", "Play over and over", style=style, height=_HEIGHT, text=""
    )
    imgui.same_line()
    length = start + width - imgui.get_cursor_screen_pos().x - _CLOCK_WIDTH - 8
    tip = "Drag to scrub. Drag either end to trim: nothing is lost, and you can drag it back."
    _, box = hot_area(ui, "Timeline", length, _HEIGHT, tip)
    track = (box[0] + _HANDLE, box[1], box[2] - 2 * _HANDLE, _HEIGHT)
    _drag(ui, session, review, track)
    _paint(review, track)
    imgui.same_line()
    corner = imgui.get_cursor_screen_pos()
    imgui.dummy((_CLOCK_WIDTH, _HEIGHT))
    with font(ui, theme.SMALL):
        put(
            ui,
            clock_text(review.place, True),
            (corner.x, corner.y + 2, _CLOCK_WIDTH, 18),
            theme.TEXT,
            0.5,
        )
        put(
            ui,
            clock_text(review.length, True),
            (corner.x, corner.y + 20, _CLOCK_WIDTH, 18),
            theme.MUTED,
            0.5,
        )


def _drag(ui: Ui, session: Session, review: Review, track: Box) -> None:
    per_point = review.length / track[2]
    seconds = (imgui.get_mouse_pos().x - track[0]) * per_point
    if imgui.is_item_activated():
        grips = {"start": review.start - seconds, "end": seconds - review.end}
        near = [(name, off) for name, off in grips.items() if -3 <= off / per_point <= _HANDLE + 2]
        ui.memory["grip"] = near[0] if near else ("place", 0.0)
    if imgui.is_item_active():
        grip, off = ui.memory["grip"]
        if grip == "place":
            review.seek(seconds)
        else:
            review.trim_to(
                *((seconds + off, review.end) if grip == "start" else (review.start, seconds - off))
            )
    if imgui.is_item_deactivated():
        ui.do(session.shelf.keep_trim)


def _paint(review: Review, track: Box) -> None:
    left, top, width, height = track
    start, end, place = (
        left + width * at / review.length for at in (review.start, review.end, review.place)
    )
    fill((left - _HANDLE, top, width + 2 * _HANDLE, height), theme.CARD)
    bars = max(int(width / 5), 1)
    sizes = np.interp(
        np.linspace(0, 1, bars), np.linspace(0, 1, len(review.activity)), review.activity
    )
    for number, size in enumerate((2 + sizes * (height - 14)).tolist()):
        x = round(left + 1 + number * width / bars)
        fill(
            (x, top + (height - size) / 2, 3, size),
            theme.MUTED if start <= x <= end else theme.HOVERED,
            0,
        )
    for y in (top, top + height - 2):
        fill((start, y, end - start, 2), theme.ACCENT, 0)
    for handle_x in (start - _HANDLE, end):
        fill((handle_x, top, _HANDLE, height), theme.ACCENT, 3)
        fill((handle_x + 4, top + 13, 2, height - 26), theme.ON_ACCENT, 0)
    fill((place - 1, top - 3, 2, height + 6), theme.TEXT, 1)
