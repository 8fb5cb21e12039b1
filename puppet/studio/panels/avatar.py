"""Who is on stage, their colours, and the scene."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from puppet.api.look import STYLES
from puppet.avatar.material import GAMMA
from puppet.resources import HEAD_NAMES
from puppet.studio.drops import AVATARS, PICTURES
from puppet.studio.panels import rig_view
from puppet.studio.session import Session
from puppet.studio.settings import Settings
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import Confirm
from puppet.studio.ui.file_picker import FilePicker
from puppet.studio.ui.state import Ui

_COLUMNS = 4


def draw(ui: Ui, session: Session) -> None:
    if session.editor:
        rig_view.draw(ui, session, session.editor)
        return
    wardrobe = session.wardrobe
    if len(session.shown_puppets) > 1:
        names = {place: f"Puppet {place + 1}" for place in range(len(session.shown_puppets))}
        wardrobe.chosen = w.segments(ui, names, wardrobe.chosen, "Which puppet to change")
    _gallery(ui, session)
    for line in wardrobe.rig(wardrobe.chosen).lacks:
        w.paragraph(ui, f"It cannot {line}.", theme.WARNING)
    _colours(ui, session)
    _scene(ui, session)
    w.heading(ui, "Rig")
    with w.only_if(not session.recording and not ui.screen.output):
        tip = "See and change what each point of the face moves. Not while recording or streaming."
        if w.button(ui, "Edit points and zones", "circle_nodes", tip, width=w.room()):
            ui.do(session.open_rig_view)


def _gallery(ui: Ui, session: Session) -> None:
    wardrobe, own, side = session.wardrobe, session.settings.gallery, w.share(_COLUMNS)
    for number, name in enumerate([*HEAD_NAMES, *own], 1):
        label = Path(name).stem if name in own else name.capitalize()
        tip = f"{label}. Right-click to take it off this list." * (name in own)
        imgui.push_id(name.encode(errors="replace").decode())
        if _tile(ui, label, side, tip, ui.thumbnail(name), name == wardrobe.name(wardrobe.chosen)):
            ui.do(wardrobe.wear, name)
        elif imgui.is_item_clicked(1) and name in own:
            question, forget = f"Take {label} off the list?", partial(own.remove, name)
            ui.dialog = Confirm(question, "Its file stays where it is.", "Remove", forget)
        imgui.pop_id()
        if number % _COLUMNS:
            imgui.same_line()
    tip = "A VRM, glTF, OBJ or PLY. You can also drop one on the window."
    if _tile(ui, "Open\u2026", side, tip, None, False):
        ui.dialog = FilePicker(ui, "Open an avatar", AVATARS, wardrobe.wear)


def _tile(
    ui: Ui, label: str, side: float, tip: str, picture: imgui.ImTextureRef | None, worn: bool
) -> bool:
    clicked, (left, top, _, _) = w.hot_area(ui, f"Wear {label}", side, side + 18, tip)
    pen, corners = imgui.get_window_draw_list(), ((left, top), (left + side, top + side))
    if picture:
        pen.add_image_rounded(picture, *corners, (0, 0), (1, 1), 0xFFFFFFFF, 9)
    else:
        w.fill((left, top, side, side), theme.CARD, 9)
        w.put(ui, w.icon("folder_open"), (left, top, side, side), theme.MUTED, 0.5)
    if worn or imgui.is_item_hovered():
        pen.add_rect(*corners, theme.packed(theme.ACCENT if worn else theme.MUTED), 9, thickness=2)
    with w.font(ui, theme.TINY):
        ink = theme.TEXT if worn else theme.MUTED
        w.put(ui, label, (left, top + side + 3, side, 15), ink, 0.5)
    return clicked


def _colours(ui: Ui, session: Session) -> None:
    wardrobe = session.wardrobe
    tones = {s.material.role: s.material.tone for s in wardrobe.rig(wardrobe.chosen).surfaces}
    changed = session.settings.colours.get(wardrobe.name(wardrobe.chosen), {})
    if not (roles := [role for role in ("skin", "hair", "eyes") if role in tones]):
        return
    w.heading(ui, "Colours")
    for role in roles:
        red, green, blue = (max(level, 0) ** (1 / GAMMA) for level in tones[role])
        if colour := w.colour_well(ui, role.capitalize(), (red, green, blue, 1)):
            ui.do(wardrobe.recolour, role, colour)
        imgui.same_line()
        imgui.text_unformatted(role.capitalize())
        imgui.same_line(spacing=18)
    imgui.new_line()
    half = w.share(2)
    with w.only_if("skin" in roles):
        tip = "A picture to wear as the skin. The manual says how to paint one."
        if w.button(ui, "Skin texture\u2026", tip=tip, width=half):
            paint = partial(wardrobe.recolour, "skin")
            ui.dialog = FilePicker(ui, "Open a skin", PICTURES, lambda path: paint(str(path)))
    imgui.same_line()
    with w.only_if(changed):
        if w.button(
            ui, "Reset colours", "rotate_left", "Put its own colours and skin back", width=half
        ):
            for part in list(changed):
                ui.do(wardrobe.recolour, part, None)


def _scene(ui: Ui, session: Session) -> None:
    settings, wardrobe = session.settings, session.wardrobe
    w.heading(ui, "Scene")
    settings.style = w.segments(ui, {style: style.capitalize() for style in STYLES}, settings.style)
    w.labelled(ui, "Background")
    behind = wardrobe.view().background
    if colour := w.colour_well(
        ui, "Background colour", behind if isinstance(behind, tuple) else theme.CARD
    ):
        ui.do(wardrobe.use_background, colour)
    imgui.same_line()
    name = "Picture\u2026" if isinstance(behind, tuple) else Path(settings.background).name
    if w.button(ui, "Background picture", text=name, width=w.room() - theme.ROW - 8):
        ui.dialog = FilePicker(
            ui, "Open a background", PICTURES, lambda path: wardrobe.use_background(str(path))
        )
    imgui.same_line()
    with w.only_if(settings.background != Settings.background):
        if w.icon_button(ui, "Reset background", "rotate_left", "Reset"):
            wardrobe.use_background(Settings.background)
    w.paragraph(ui, "Drag the stage to look around, and scroll to zoom.")
