"""The bar below the stage: record, speak and save, whichever panel is open."""

from imgui_bundle import imgui

from puppet.studio.keys import bindings, key_label
from puppet.studio.session import Session
from puppet.studio.ui import theme, timeline
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import (
    Box,
    area,
    button,
    clock_text,
    only_if,
    room,
    text_box,
)

HEIGHT = 40
SAVE_WIDTH = 128


def draw(ui: Ui, session: Session, box: Box) -> None:
    with area("bar", box, (12, (box[3] - HEIGHT) / 2), imgui.WindowFlags_.no_scrollbar):
        if review := session.shelf.review:
            timeline.draw(ui, session, review, room() - SAVE_WIDTH - 8 + 12)
        else:
            _record(ui, session)
            imgui.same_line()
            _say(ui, session, room() - SAVE_WIDTH - 8 + 12)
        imgui.same_line()
        take = session.shelf.review.path if session.shelf.review else session.shelf.newest
        tip = (
            "Make an .mp4 of this take, as the stage shows it." if take else "Record a take first."
        )
        with only_if(take and not session.recording):
            if button(
                ui,
                "Save video",
                "film",
                tip,
                style="main" if take else "plain",
                width=SAVE_WIDTH,
                height=HEIGHT,
            ):
                ui.do(session.shelf.export, take)


def _record(ui: Ui, session: Session) -> None:
    journal, key = session.recorder.journal, key_label(bindings(session.settings)["record"])
    tip = f"Record the puppet's movement and speech, never your picture. Key: {key}"
    look = {"style": "red", "text": f"Stop {clock_text(journal.seconds)}"} if journal else {}
    symbol, tint = ("stop", None) if journal else ("circle", theme.RED)
    clicked = button(ui, "Record", symbol, tip, width=124, height=HEIGHT, tint=tint, **look)
    if clicked:
        ui.do(session.toggle_recording)


def _say(ui: Ui, session: Session, width: float) -> None:
    speaker = session.voice.speaker
    hint = "Type something for the puppet to say" if width > 400 else "Type a line to say"
    if speaker.loading:
        fetched = speaker.download
        size = (
            f": {100 * fetched.done // fetched.total}%" if fetched and fetched.total else "\u2026"
        )
        hint = f"Getting the voice ready{size}"
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (14, (HEIGHT - theme.FONT) / 2))
    entered = text_box(
        ui, "Line", hint, width - HEIGHT - 8, "Enter says it. Try [happy] or [pause 1] in the text."
    )
    imgui.pop_style_var()
    if imgui.is_item_activated():
        ui.do(session.voice.get_ready)
    if entered and ui.texts["Line"].strip():  # Enter on an empty line gives the keys back
        imgui.set_keyboard_focus_here(-1)
    imgui.same_line()
    if speaker.lines and not ui.texts["Line"]:
        if button(ui, "Stop speaking", "stop", "Stop speaking", height=HEIGHT, text=""):
            speaker.stop()
    elif (button(ui, "Say", "comment", "Say it", height=HEIGHT, text="") or entered) and ui.texts[
        "Line"
    ].strip():
        ui.texts["Line"] = "" if ui.do(session.say, ui.texts["Line"]) else ui.texts["Line"]
