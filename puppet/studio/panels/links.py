"""The Stream panel's page of places that the puppet is sent to."""

from imgui_bundle import imgui

from puppet.links import virtual_camera
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import AskName
from puppet.studio.ui.state import Ui

_PLACES = {
    "vmc://127.0.0.1:39539": "VSeeFace, Warudo or Blender (VMC)",
    "livelink://127.0.0.1:11111": "Unreal (Live Link)",
    "fap://127.0.0.1:39560": "Another Puppet",
    virtual_camera.URL: "A virtual camera",
}


def draw(ui: Ui, session: Session) -> None:
    outlets = session.outlets
    w.paragraph(
        ui,
        "Send the puppet's movement to another program as you perform. Your picture is never sent.",
    )
    url = w.menu(ui, "Send to", "Send to\u2026", lambda: _PLACES)
    if url == virtual_camera.URL:
        ui.do(outlets.add, url)
    elif url:
        ui.dialog = AskName("Where does it listen?", url, outlets.add, "Send")
    for url, outlet in list(outlets.open.items()):
        _, (left, top, width, _) = w.hot_area(ui, url, w.room() - theme.ROW - 8, 40)
        w.put(ui, url, (left, top, width, 20))
        with w.font(ui, theme.SMALL):
            state = outlet.problem or f"{outlet.sent:,} frames sent"
            w.put(
                ui,
                state,
                (left, top + 20, width, 18),
                theme.WARNING if outlet.problem else theme.MUTED,
            )
        imgui.same_line()
        if w.icon_button(ui, f"Stop {url}", "xmark", "Stop sending"):
            outlets.remove(url)
