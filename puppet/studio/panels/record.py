"""What goes into a take, the list of takes, and what can be done with the one being watched."""

from functools import partial

from imgui_bundle import imgui

from puppet.studio import folders
from puppet.studio.notices import short_path
from puppet.studio.recording import library
from puppet.studio.recording.review import Review
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import AskName, Confirm
from puppet.studio.ui.state import Ui

SIZES = {
    (1280, 720): "1280 \u00d7 720",
    (1920, 1080): "1920 \u00d7 1080",
    (1080, 1080): "1080 \u00d7 1080, square",
    (1080, 1920): "1080 \u00d7 1920, upright",
    (640, 360): "640 \u00d7 360",
}
_KINDS = {
    ".webm": "Transparent video (.webm)",
    ".png": "Transparent frames (.png)",
    ".gif": "Looping picture (.gif)",
    ".glb": "Animated avatar (.glb)",
    ".vrma": "VRM Animation (.vrma)",
    ".csv": "Live Link Face (.csv)",
    ".fap": "MPEG-4 FAPs (.fap)",
    ".tsv": "Rhubarb mouth cues (.tsv)",
}
_ROW = 34


def draw(ui: Ui, session: Session) -> None:
    settings = session.settings
    if imgui.is_window_appearing():
        session.shelf.refresh()
    with w.only_if(not session.recording):
        tip = "Add your own voice to takes. The microphone is open only while you record."
        settings.record_microphone = w.switch(
            ui, "Record the microphone", settings.record_microphone, tip
        )
    size_menu(ui, session, "Video size")
    if session.shelf.review:
        _watched(ui, session, session.shelf.review)
    _unfinished(ui, session)
    _takes(ui, session)


def size_menu(ui: Ui, session: Session, name: str) -> None:
    width, height = session.settings.size
    w.labelled(ui, name)
    shown = SIZES.get((width, height), f"{width} \u00d7 {height}")
    if picked := w.menu(ui, name, shown, lambda: SIZES, "For videos and the output window."):
        session.settings.size = list(picked)
        if ui.screen.output:
            ui.do(ui.screen.open_output, picked)


def _watched(ui: Ui, session: Session, review: Review) -> None:
    shelf = session.shelf
    w.heading(ui, "This take")
    w.paragraph(
        ui,
        "Change the avatar or the sliders, and it plays that way. Drag the ends"
        " of the timeline to trim it.",
    )
    third = w.share(3)
    for name, symbol, extension, possible in (
        ("Video", "film", ".mp4", True),
        ("Sound", "volume_high", ".wav", review.clip.sound),
        ("Captions", "closed_captioning", ".srt", review.clip.captions),
    ):
        with w.only_if(possible):
            if w.button(ui, name, symbol, f"Save as {extension}", width=third):
                ui.do(shelf.export, review.path, extension)
        if extension != ".srt":
            imgui.same_line()
    if kind := w.menu(ui, "Save as", "Save as another kind\u2026", lambda: _KINDS):
        ui.do(shelf.export, review.path, kind, kind in (".webm", ".png"))
    sliders = review.edited().weights, review.clip.drive
    if sliders != (review.stored_weights, review.stored_drive) and library.is_own(review.path):
        tip = "Store the sliders with the take, in place of those that it has."
        if w.button(ui, "Keep these sliders", "sliders", tip, width=w.room()):
            ui.do(shelf.keep_weights)


def _unfinished(ui: Ui, session: Session) -> None:
    recorder = session.recorder
    if recorder.unfinished:
        w.heading(ui, "Unfinished")
    for number, path in enumerate(list(recorder.unfinished)):
        name = path.name.partition(".")[0]
        w.paragraph(ui, name, theme.WARNING)
        half = w.share(2)
        if w.button(ui, f"Recover {number}", text="Recover", style="main", width=half):
            ui.do(recorder.finish, path)
        imgui.same_line()
        if w.button(ui, f"Discard {number}", text="Discard", width=half):
            ui.dialog = Confirm(
                f"Discard {name}?",
                "It cannot be brought back.",
                "Discard",
                partial(recorder.discard, path),
            )


def _takes(ui: Ui, session: Session) -> None:
    shelf, folder = session.shelf, folders.takes()[0]
    w.heading(ui, "Takes")
    imgui.begin_child(
        "takes", (0, max(imgui.get_content_region_avail().y - theme.ROW - 8, 3 * _ROW))
    )
    if not shelf.takes:
        w.paragraph(
            ui,
            "None yet. Press Record, below the stage. A take holds the puppet's"
            " movement and speech, never your picture.",
        )
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 4))
    takes = shelf.takes
    for number in w.visible_rows(len(takes), _ROW + 4):
        _take(ui, session, number + 1, takes[number])
    imgui.pop_style_var()
    imgui.end_child()
    if w.button(
        ui,
        "Show folder",
        "folder_open",
        "Open the folder of takes and videos",
        text=short_path(folder),
        style="quiet",
        width=w.room(),
    ):
        ui.do(lambda: shelf.show(folders.for_new_files()))


def _take(ui: Ui, session: Session, number: int, entry: library.Entry) -> None:
    shelf, path = session.shelf, entry.path
    watched = bool(shelf.review and shelf.review.path == path)
    corner = imgui.get_cursor_screen_pos()
    w.fill((corner.x, corner.y, w.room(), _ROW), theme.HOVERED if watched else theme.CARD)
    with w.only_if(not session.recording):
        clicked, box = w.hot_area(ui, f"Take {number}", w.room() - 2 * _ROW, _ROW, "Watch it")
        with w.font(ui, theme.TINY):
            w.put(
                ui,
                w.icon("play"),
                (box[0] + 12, box[1], 16, _ROW),
                theme.ACCENT if watched or imgui.is_item_hovered() else theme.MUTED,
            )
        w.put(ui, entry.title, (box[0] + 32, box[1], box[2] - 34, _ROW))
    if clicked:
        ui.do(shelf.open, path)
    imgui.same_line()
    if w.button(ui, f"Rename take {number}", "pen", "Rename", style="quiet", text="", height=_ROW):
        ui.dialog = AskName("Rename this take", path.stem, partial(shelf.rename, path))
    imgui.same_line()
    if w.button(
        ui, f"Delete take {number}", "trash", "Delete", style="quiet", text="", height=_ROW
    ):
        detail = "It goes to your system's bin. Its sound, and any videos of it, stay."
        ui.dialog = Confirm(f"Delete {entry.title}?", detail, "Delete", partial(shelf.delete, path))
