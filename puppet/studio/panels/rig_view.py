"""The Avatar panel while points and zones are being edited."""

from functools import partial

from imgui_bundle import imgui

from puppet.mpeg4 import CHANNELS
from puppet.rigging.editing import RADII
from puppet.studio.rig_editor import RigEditor
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import Confirm
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Scale, slider
from puppet.studio.ui.wording import fap_words


def draw(ui: Ui, session: Session, editor: RigEditor) -> None:
    w.paragraph(
        ui, "Click a point to see its zone, the skin that goes with it. Drag a point to move it."
    )
    w.heading(ui, f"Point {editor.point}")
    w.paragraph(ui, fap_words(CHANNELS[editor.channel].name), theme.TEXT, theme.FONT)
    if zone := editor.zone:
        scale = Scale(1000 * RADII[0], 1000 * RADII[1], 0, 1, "{:.0f} mm")
        before = ui.memory.pop("radius", round(1000 * zone.radius))
        radius = slider(
            ui,
            "Zone size",
            before,
            scale,
            "How far the zone reaches along the skin.",
            changed=editor.point in editor.edits,
        )
        if radius is None:
            ui.do(editor.edit, None)
        elif imgui.is_mouse_down(0):  # the rig is remade once, when the slider is let go
            ui.memory.update({"radius": radius} if radius != round(1000 * zone.radius) else {})
        elif radius != round(1000 * zone.radius):
            ui.do(editor.edit, zone._replace(radius=radius / 1000))
    else:
        w.paragraph(ui, "The rims of the lips and lids are fixed, so that they always meet.")
    editor.both_sides = w.switch(ui, "Change both sides", editor.both_sides)
    editor.moving = w.switch(ui, "Show it moving", editor.moving)
    imgui.dummy((0, 4))
    half = w.share(2)
    if w.button(ui, "Close rig view", text="Close", width=half):
        close = partial(setattr, session, "editor", None)
        ui.dialog = (
            Confirm("Discard your changes?", "They have not been saved.", "Discard", close)
            if editor.changed
            else close()
        )
    imgui.same_line()
    with w.only_if(editor.changed):
        if w.button(
            ui,
            "Save rig",
            "floppy_disk",
            "Save as a new avatar. The original stays.",
            text="Save",
            style="main",
            width=half,
        ):
            ui.do(session.save_rig)
