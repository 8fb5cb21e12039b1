"""The expression being shown, whether it drives the puppet, and teaching Puppet one's own."""

from dataclasses import replace
from functools import partial

from imgui_bundle import imgui

from puppet.emotion.cues import cues_of
from puppet.mpeg4 import NEUTRAL, low_level
from puppet.studio.emotion_pass import EmotionPass
from puppet.studio.session import Session
from puppet.studio.ui import emotion_charts as charts
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import Confirm
from puppet.studio.ui.state import Ui

_DRIVE = w.Scale(0, 1, 0, 0.05, "{:.0%}")
_FACES = {
    NEUTRAL: "face_meh", "happy": "face_laugh_beam", "sad": "face_frown", "angry": "face_angry",
    "fear": "face_grimace", "disgust": "face_tired", "surprise": "face_surprise",
}  # fmt: skip


def draw(ui: Ui, session: Session) -> None:
    desk = session.emotions
    _now(ui, desk.feeling.recogniser.emotion)
    charts.energy_curve(ui, desk.history, desk.feeling.recogniser.onset)
    tip = (
        "At 0% the puppet copies your face. At 100% it plays a clean, full expression for the one"
        " that you show, with your own head, blinks and speech."
    )
    session.drive = w.setting(ui, "Clean up", session.drive, _DRIVE, tip)
    _own(ui, session)


def _now(ui: Ui, emotion: str) -> None:
    tip = "The expression that your face shows, which is not always what you feel."
    _, (left, top, width, height) = w.hot_area(ui, "Emotion", w.room(), 36, tip)
    with w.font(ui, 32):
        w.put(ui, w.icon(_FACES[emotion]), (left, top, 36, height), charts.COLOURS[emotion])
    with w.font(ui, theme.LARGE):
        w.put(ui, emotion.capitalize(), (left + 42, top, width - 42, height))


def _own(ui: Ui, session: Session) -> None:
    driver, coach, desk = session.driver, session.coach, session.emotions
    w.heading(ui, "Your own expressions")
    if learned := desk.learned:
        cues = cues_of(low_level(driver.last[0]))
        here = learned.person.map.transform(cues[None])[0] if driver.last[0].face else None
        charts.expression_map(ui, learned.places, learned.person.labels.tolist(), here)
        w.paragraph(ui, " ".join(str(learned.report).splitlines()[1:]))
    elif not desk.examples:
        w.paragraph(
            ui, "Show each expression twice, and Puppet will know yours, even the faint ones."
        )
    half = w.share(2) if desk.examples else w.room()
    if isinstance(coach.guide, EmotionPass):
        if w.button(ui, "Cancel teaching", text="Cancel", width=half):
            coach.cancel_guide()
    else:
        with w.only_if(coach.sees_face and session.settings.faces == 1 and not coach.guide):
            tip = "A minute of prompts. It also sets your resting face, and keeps no picture."
            words = "Teach again" if desk.examples else None
            if w.button(ui, "Teach Puppet", tip=tip, width=half, text=words):
                session.go_live()
                coach.start_guide(EmotionPass)
    if desk.examples:
        imgui.same_line()
        if w.button(ui, "Forget expressions", text="Forget", width=half):
            forget = partial(coach.keep_profile, replace(coach.profile, examples=()))
            detail = "Puppet goes back to the general patterns. Your resting face stays."
            ui.dialog = Confirm("Forget your expressions?", detail, "Forget", forget)
