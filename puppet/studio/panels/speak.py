"""The voice, the queue and saved phrases; a longer script; and the microphone."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from puppet.formats import FileKind, write_atomically
from puppet.speech.live.devices import device_names
from puppet.speech.utterance import RATES, VOLUMES
from puppet.studio import folders
from puppet.studio.drops import SOUNDS, TEXTS, open_file
from puppet.studio.keys import PHRASES, bindings, key_label
from puppet.studio.session import Session
from puppet.studio.settings import OFFSETS_MS
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import AskName, Confirm
from puppet.studio.ui.file_picker import FilePicker
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Scale, setting
from puppet.studio.voice_names import voice_label, voice_labels

_USUAL = "The system's choice"
_QUEUE_ROWS = 3


def draw(ui: Ui, session: Session) -> None:
    pages = {"Lines": _lines, "Script": _script, "Microphone": _microphone}
    pages[w.page(ui, *pages)](ui, session)


def _lines(ui: Ui, session: Session) -> None:
    settings, desk = session.settings, session.voice
    w.heading(ui, "Voice")
    tip = "The natural voices download once. eSpeak is robotic, instant, and speaks many languages."
    if (picked := w.menu(ui, "Voice", voice_label(settings.voice), voice_labels, tip)) is not None:
        ui.do(desk.use_voice, picked)
    settings.rate = setting(ui, "Speed", settings.rate, Scale(*RATES, 1, 0.05, "{:.2f}\u00d7"))
    settings.volume = setting(ui, "Volume", settings.volume, Scale(*VOLUMES, 1, 0.05, "{:.0%}"))
    w.labelled(ui, "Plays on")
    tip = "Choose a virtual cable to send the voice into a call."
    if (
        picked := w.menu(ui, "Output", settings.output or _USUAL, partial(_devices, False), tip)
    ) is not None:
        ui.do(desk.use_output, picked)
    _phrases(ui, session)
    _queue(ui, session)


def _phrases(ui: Ui, session: Session) -> None:
    phrases, keys = session.settings.phrases, bindings(session.settings)
    w.heading(ui, "Phrases")
    for number, (action, phrase) in enumerate(zip(PHRASES, list(phrases), strict=False)):
        clicked, box = w.hot_area(
            ui, action.capitalize(), w.room() - theme.ROW - 4, tip=phrase[:300]
        )
        w.fill(box, theme.RAISED if imgui.is_item_hovered() else theme.CARD)
        w.put(ui, phrase, (box[0] + 10, box[1], box[2] - 56, box[3]))
        with w.font(ui, theme.TINY):
            w.put(
                ui, key_label(keys[action]), (box[0], box[1], box[2] - 10, box[3]), theme.ACCENT, 1
            )
        if clicked:
            ui.do(session.say, phrase)
        imgui.same_line(spacing=4)
        if w.icon_button(ui, f"Delete {action}", "trash", "Delete this phrase"):
            ui.dialog = Confirm(
                "Delete this phrase?", phrase[:300], "Delete", partial(phrases.pop, number)
            )
    if len(phrases) < len(PHRASES):
        entered = w.text_box(
            ui, "New phrase", "Add a phrase, to say with one key", w.room() - theme.ROW - 4
        )
        imgui.same_line(spacing=4)
        if (w.icon_button(ui, "Add phrase", "plus") or entered) and ui.texts["New phrase"].strip():
            phrases.append(ui.texts.pop("New phrase").strip())


def _queue(ui: Ui, session: Session) -> None:
    speaker = session.voice.speaker
    w.heading(ui, "Queue")
    if not (lines := speaker.lines):
        w.paragraph(ui, "Type in the box below the stage. Lines wait here for their turn.")
        return
    for number, line in enumerate(lines[:_QUEUE_ROWS]):
        imgui.text_colored(
            theme.MUTED if number else theme.ACCENT, w.shortened(ui, line.text, w.room())
        )
    more = f"Stop all {len(lines)}" if len(lines) > 1 else "Stop"
    if w.button(ui, "Stop the queue", "stop", text=more, width=w.room()):
        speaker.stop()


def _script(ui: Ui, session: Session) -> None:
    settings, speaker = session.settings, session.voice.speaker
    w.paragraph(
        ui,
        "Direct it with [happy], [sad], [angry], [fear], [disgust], [surprise],"
        " [neutral] and [pause 1].",
    )
    size = (w.room(), max(imgui.get_content_region_avail().y - 2 * theme.ROW - 16, 120))
    _, typed = imgui.input_text_multiline(
        "##script", settings.script, size, imgui.InputTextFlags_.word_wrap
    )
    if not imgui.is_key_down(imgui.Key.escape):  # with which ImGui would undo all that was typed
        settings.script = typed
    ui.spot("Script text")
    ui.legible(settings.script[:2000])
    half, written = w.share(2), settings.script.strip()
    if w.button(ui, "Open script", "folder_open", text="Open\u2026", width=half):
        ui.dialog = FilePicker(
            ui, "Open a script", TEXTS, partial(open_file, session), folders.takes()[0]
        )
    imgui.same_line()
    with w.only_if(written):
        if w.button(
            ui,
            "Save script",
            "floppy_disk",
            "Save it as a text file, among your takes",
            text="Save\u2026",
            width=half,
        ):
            ui.dialog = AskName(
                "Save the script as",
                ui.memory.get("script name", "Script"),
                partial(_save, ui, session),
            )
        if speaker.lines:
            if w.button(ui, "Stop preview", "stop", text="Stop", width=half):
                speaker.stop()
        elif w.button(ui, "Preview", "play", "Say it on the stage", width=half):
            ui.do(session.say, written)
        imgui.same_line()
        if w.button(
            ui,
            "Export script",
            "film",
            "Make an .mp4 of the puppet saying it",
            text="Save video",
            style="main",
            width=half,
        ):
            options = {
                "voice": settings.voice or None,
                "rate": settings.rate,
                "volume": settings.volume,
                "pronounce": speaker.names,
            }
            ui.do(
                session.shelf.export_script,
                ui.memory.get("script name", "Script"),
                written,
                options,
            )


def _save(ui: Ui, session: Session, name: str) -> None:
    path: Path = folders.for_new_files() / f"{folders.file_name(name.removesuffix('.txt'))}.txt"

    def write(confirmed: bool = True) -> None:
        with write_atomically(path, FileKind.SCRIPT, overwrite=confirmed) as draft:
            draft.write_text(session.settings.script, "utf-8", "replace")
        ui.memory["script name"] = path.stem
        session.notices.tell(f"Saved {path.name}")

    if path.exists():
        ui.dialog = Confirm(
            f"Replace {path.name}?", "There is a script of that name.", "Replace", write
        )
    else:
        write(confirmed=False)


def _microphone(ui: Ui, session: Session) -> None:
    settings, desk = session.settings, session.voice
    w.paragraph(ui, "Your voice can move the lips, with or without a camera.")
    if (
        on := w.switch(
            ui, "Lips follow my voice", desk.moves_lips, "Nothing is recorded or sent anywhere."
        )
    ) != desk.moves_lips:
        ui.do(session.listen, on)
    w.progress(desk.listening.microphone.level**0.5 if desk.listening else 0)
    w.labelled(ui, "Listen to")
    if (
        picked := w.menu(ui, "Input", settings.microphone or _USUAL, partial(_devices, True))
    ) is not None:
        ui.do(desk.use_microphone, picked)
    tip = (
        "Raise it if the lips move before the sound. Below zero it can only move the"
        " sound of takes."
    )
    settings.offset_ms = int(
        setting(ui, "Lip delay", settings.offset_ms, Scale(*OFFSETS_MS, 0, 10, "{:.0f} ms"), tip)
    )
    w.heading(ui, "A recording")
    if w.button(
        ui,
        "Lip-sync a recording\u2026",
        "file_audio",
        "Make a take from a sound file",
        width=w.room(),
    ):
        ui.dialog = FilePicker(ui, "Open a recording of speech", SOUNDS, session.shelf.lipsync)


def _devices(capture: bool) -> dict[str, str]:
    return {"": _USUAL} | {name: name for name in device_names(capture)}
