"""What drives the puppet, whether it is working, and fitting it to the person."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from puppet.mpeg4.clip import MAX_FACES
from puppet.studio.cameras import camera_labels
from puppet.studio.drops import VIDEOS
from puppet.studio.notices import private
from puppet.studio.profiles import profile_names
from puppet.studio.range_pass import RangePass
from puppet.studio.session import Session
from puppet.studio.settings import SMOOTHINGS
from puppet.studio.ui import preview, theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import AskName, Confirm
from puppet.studio.ui.file_picker import FilePicker
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Scale, setting
from puppet.vision.tuning import Profile

_VIDEO, _NONE, _NEW = "Open a video\u2026", "No camera", "Someone new\u2026"
_FORGET = "Start afresh\u2026"
# What each asks, and the link that it suggests.
_LINKS = {
    "iPhone: Live Link Face\u2026": ("Listen to your whole network?", "livelink://0.0.0.0:11111"),
    "iPhone: iFacialMocap\u2026": ("What is the phone's address?", "ifacialmocap://192.168."),
    "Another program: VMC\u2026": ("Where should Puppet listen?", "vmc://127.0.0.1:39539"),
    "Another Puppet\u2026": ("Listen to your whole network?", "fap://0.0.0.0:39560"),
}


def draw(ui: Ui, session: Session) -> None:
    _source(ui, session)
    if link := session.driver.input.link:
        w.paragraph(ui, f"{link.received:,} frames received, and {link.dropped:,} packets dropped.")
    else:
        preview.draw(ui, session)
    if advice := session.coach.hint or private(session.driver.problem):
        w.paragraph(ui, advice.rstrip(".") + ".", theme.WARNING)
    _fitting(ui, session)
    _following(ui, session)


def _source(ui: Ui, session: Session) -> None:
    driver = session.driver
    shown = "" if driver.input.is_demo else driver.input.name

    def sources() -> dict[str, str]:
        return {name: name for name in (*camera_labels(), _VIDEO, *_LINKS, _NONE)}

    def play(path: Path) -> None:
        session.go_live()
        driver.use_video(path)

    shown = shown or (driver.watch and driver.watch.label) or _NONE
    picked = w.menu(ui, "Source", shown, sources, "A camera, or a video to play in its place")
    if picked == _VIDEO:
        ui.dialog = FilePicker(ui, "Open a video of a face", VIDEOS, play)
    elif picked in _LINKS:
        session.go_live()
        ui.dialog = AskName(*_LINKS[picked], driver.use_link, "Listen")
    elif picked:
        session.go_live()
        ui.do(driver.use_nothing if picked == _NONE else partial(driver.use_camera, picked))


def _fitting(ui: Ui, session: Session) -> None:
    coach, settings = session.coach, session.settings
    w.heading(ui, "Fit it to you")
    half = w.share(2)
    with w.only_if(coach.can_set_resting_face and not coach.guide):
        tip = "Relax, look at the screen, and click. Until you do, Puppet learns it as you go."
        if w.button(ui, "Set resting face", tip=tip, width=half):
            ui.do(coach.set_resting_face)
    imgui.same_line()
    if isinstance(coach.guide, RangePass):
        if w.button(ui, "Cancel ranges", text="Cancel", width=half):
            coach.cancel_guide()
    else:
        with w.only_if(coach.sees_face and settings.faces == 1 and not coach.guide):
            tip = "Twenty seconds of pulling faces, so that your widest smile is the puppet's."
            if w.button(ui, "Set ranges", tip=tip, width=half):
                session.go_live()
                coach.start_guide(RangePass)
    with w.only_if(settings.faces == 1):
        w.labelled(ui, "Profile")

        def people() -> dict[str, str]:
            more = [
                _NEW,
                *[_FORGET] * (not coach.profile.is_empty),
            ]
            return {name: name for name in (*profile_names(), settings.profile, *more)}

        picked = w.menu(
            ui,
            "Profile",
            settings.profile,
            people,
            "Each person has their own resting face and ranges.",
        )
    if picked == _NEW:
        ui.dialog = AskName("Whose profile is this?", "", coach.use_profile)
    elif picked == _FORGET:
        detail = "The resting face, ranges and expressions go, and Puppet learns as you perform."
        forget = partial(coach.keep_profile, Profile())
        ui.dialog = Confirm(f"Start {settings.profile} afresh?", detail, "Forget", forget)
    elif picked:
        ui.do(coach.use_profile, picked)


def _following(ui: Ui, session: Session) -> None:
    settings = session.settings
    w.heading(ui, "Following")
    tip = "More is steadier, and less is quicker."
    settings.smoothing = setting(
        ui, "Smoothing", settings.smoothing, Scale(*SMOOTHINGS, 1, 0.1), tip
    )
    w.labelled(ui, "Eyes")
    eyes = {False: "Free winks", True: "Linked blinks"}
    settings.linked_blinks = w.segments(
        ui, eyes, settings.linked_blinks, "Linked eyes always shut together."
    )
    w.labelled(ui, "When lost")
    tip = "What the puppet does while your face is out of view."
    settings.hold = w.segments(ui, {False: "Relax", True: "Hold"}, settings.hold, tip)
    w.labelled(ui, "People")
    with w.only_if(not session.recording):
        counts = {count: str(count) for count in range(1, MAX_FACES + 1)}
        faces = w.segments(
            ui, counts, settings.faces, "Each person in view gets a puppet of their own."
        )
    if faces != settings.faces:
        ui.do(session.driver.use_faces, faces)
    tip = "Move as your reflection would. Takes play and save as you performed them."
    settings.mirror = w.switch(ui, "Mirror", settings.mirror, tip)
