"""What the mouse does on the stage, and the words over it. Files and the output show neither."""

from imgui_bundle import imgui

from puppet.avatar import Figure
from puppet.studio.guided import GuidedPass
from puppet.studio.session import Session
from puppet.studio.settings import Settings
from puppet.studio.ui import rig_points, theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import Colour, packed
from puppet.studio.ui.widgets import Box, area, button, fill, font, hot_area, put, shortened

_RADIANS_A_POINT, _ZOOM_A_NOTCH = 0.007, 1.1
_RESET_WIDTH = 140


def draw(ui: Ui, session: Session, box: Box, figures: list[Figure]) -> None:
    kind = imgui.WindowFlags_
    with area("stage", box, flags=kind.no_scrollbar | kind.no_scroll_with_mouse):
        imgui.set_next_item_allow_overlap()
        hot_area(ui, "Stage", box[2], box[3])
        editor = session.editor
        if not (editor and figures and rig_points.draw(ui, editor, figures[0], box)):
            _orbit(ui, session)
        if session.coach.guide:
            _prompt(ui, session.coach.guide, box, session.coach.sees_face)
        else:
            _badge(ui, *_status(session), box)
        if session.settings.orbit != Settings().orbit:
            imgui.set_cursor_screen_pos((box[0] + box[2] - _RESET_WIDTH - 12, box[1] + 12))
            if button(ui, "Face the front", "rotate_left", width=_RESET_WIDTH):
                session.settings.orbit = Settings().orbit


def _status(session: Session) -> tuple[str, Colour]:
    driver, coach = session.driver, session.coach
    if session.editor:
        return "Rig view", theme.ACCENT
    if session.shelf.review:
        return f"Watching {session.shelf.review.path.stem}", theme.ACCENT
    if named := [job.name for job in session.jobs.running if job.name]:
        return f"{named[-1]}\u2026", theme.WARNING
    if driver.live and not driver.live.started:
        return "Getting the face model ready\u2026", theme.WARNING
    if driver.live:
        if not coach.sees_face:
            return "Looking for a face", theme.WARNING
        return (coach.hint, theme.WARNING) if coach.hint else ("", theme.ACCENT)
    if (link := driver.input.link) and not link.connected:
        return "Waiting for the other program", theme.WARNING
    if driver.input.is_demo:
        return "No camera, so this is a demonstration", theme.WARNING
    return "Waiting for the camera" * bool(driver.watch and driver.watch.label), theme.WARNING


def _orbit(ui: Ui, session: Session) -> None:
    io, wardrobe = imgui.get_io(), session.wardrobe
    if imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0):
        session.settings.orbit = Settings().orbit
    elif imgui.is_item_active() and imgui.is_mouse_dragging(0):
        wardrobe.turn(-io.mouse_delta.x * _RADIANS_A_POINT, -io.mouse_delta.y * _RADIANS_A_POINT, 1)
    elif imgui.is_item_hovered() and io.mouse_wheel:
        wardrobe.turn(0, 0, _ZOOM_A_NOTCH**io.mouse_wheel)


def _badge(ui: Ui, text: str, colour: Colour, stage: Box) -> None:
    if not text:
        return
    with font(ui, theme.SMALL):
        text = shortened(ui, text, stage[2] - 70)
        left, top, width = stage[0] + 12, stage[1] + 12, imgui.calc_text_size(text).x + 40
        fill((left, top, width, 28), theme.RAIL, 14, 0.8)
        imgui.get_window_draw_list().add_circle_filled((left + 15, top + 14), 4, packed(colour))
        put(ui, text, (left + 27, top, width, 28))


def _prompt(ui: Ui, steps: GuidedPass, stage: Box, seen: bool) -> None:
    width = min(stage[2] - 24, 480)
    left, top = stage[0] + (stage[2] - width) / 2, stage[1] + 14
    fill((left, top, width, 84), theme.RAIL, 12, 0.92)
    with font(ui, 24, bold=True):
        put(
            ui,
            steps.words if seen else "Come back into view",
            (left, top + 10, width, 40),
            align=0.5,
        )
    each = (width - 48) / len(steps.prompts)
    for number in range(len(steps.prompts)):
        done = min(max(steps.number + steps.share - number, 0), 1)
        fill((left + 26 + number * each, top + 62, each - 4, 5), theme.HOVERED, 2)
        fill((left + 26 + number * each, top + 62, (each - 4) * done, 5), theme.ACCENT, 2)
