"""The rig view's feature points on the stage: drawing, choosing and dragging them."""

import numpy as np
from imgui_bundle import imgui

from puppet.avatar import Figure
from puppet.mpeg4 import Floats
from puppet.studio.rig_editor import RigEditor
from puppet.studio.ui import theme
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import packed
from puppet.studio.ui.widgets import Box

_REACH = 9  # points, from the mouse


def draw(ui: Ui, editor: RigEditor, figure: Figure, stage: Box) -> bool:
    """The stage is the last item. Return whether the mouse is busy with a point."""
    mesh, camera = editor.rig.mesh, ui.screen.stage.view.camera(editor.rig)
    mouse = np.array([imgui.get_mouse_pos().x, imgui.get_mouse_pos().y], float)

    def projected(vertices: np.ndarray, positions: Floats) -> tuple[Floats, np.ndarray]:
        x, y, _, w = camera.view_projection @ np.c_[positions[vertices], np.ones(len(vertices))].T
        sight = camera.position - positions[vertices]
        facing = (sight * mesh.normals[vertices]).sum(1) > -0.25 * np.linalg.norm(sight, axis=1)
        return np.c_[1 + x / w, 1 - y / w] / 2 * stage[2:] + stage[:2], facing

    posed = mesh.positions.copy()
    posed[figure.rig.basis.vertices] += figure.offsets
    vertices = {point: editor.rig.point_vertices[point] for point in editor.zones.targets}
    vertices |= {} if editor.held is None else {editor.point: editor.held}
    places, facing = projected(np.array([*vertices.values()]), posed)
    apart = np.where(facing, np.hypot(*(places - mouse).T), np.inf)
    near = (
        list(vertices)[apart.argmin()] if apart.min() < _REACH and imgui.is_item_hovered() else None
    )

    if imgui.is_item_activated():
        ui.memory["gripped"] = near
        if near and near != editor.point:
            editor.choose(near)
    gripped = ui.memory.get("gripped") if imgui.is_item_active() else None
    if gripped and editor.zone and imgui.is_mouse_dragging(0):
        skin, towards = projected(editor.zones.skin, mesh.positions)
        # Of the skin under the mouse, the nearest to the eye: not the inside of the mouth.
        depth = np.linalg.norm(mesh.positions[editor.zones.skin] - camera.position, axis=1)
        cost = np.where(towards, np.hypot(*(skin - mouse).T) + 600 * depth, np.inf)
        editor.held = int(editor.zones.skin[cost.argmin()])
    elif editor.held is not None and editor.zone:
        moved, editor.held = editor.zone._replace(vertex=editor.held), None
        ui.do(editor.edit, moved)

    pen = imgui.get_window_draw_list()
    for point, (x, y), shown in zip(vertices, places.tolist(), facing, strict=True):
        if shown:
            size = 6 if point in (editor.point, near) else 4 if point in editor.zones.zones else 2.5
            colour = theme.WARNING if point == editor.point else theme.TEXT
            pen.add_circle_filled((x, y), size + 1.5, packed(theme.RAIL, 0.8))
            pen.add_circle_filled((x, y), size, packed(colour))
            ui.spots[f"Point {point}"] = (x, y, x, y)
    return bool(gripped)
