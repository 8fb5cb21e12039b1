"""Choosing a file. It is drawn here, because a Linux without zenity has no dialog to call."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs
from imgui_bundle import imgui

from puppet.errors import cause
from puppet.studio.notices import short_path
from puppet.studio.ui import theme
from puppet.studio.ui.dialogs import answer, modal
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import (
    button,
    fill,
    hot_area,
    icon,
    icon_button,
    paragraph,
    put,
    room,
    text_box,
    visible_rows,
)

_PLACES = ("desktop", "downloads", "documents", "videos", "pictures")
_ROW = 26


class FilePicker:
    def __init__(
        self,
        ui: Ui,
        title: str,
        kinds: tuple[str, ...],
        action: Callable[[Path], object],
        start: Path | None = None,
    ) -> None:
        self._title, self._kinds, self._action = title, kinds, action
        places = {name.title(): getattr(platformdirs, f"user_{name}_path")() for name in _PLACES}
        self._places = {"Home": Path.home()} | {n: p for n, p in places.items() if p.is_dir()}
        self._chosen: Path | None = None
        self._enter(ui, start if start and start.is_dir() else ui.memory.get(title, Path.home()))

    def draw(self, ui: Ui) -> bool:
        with modal(ui, self._title, 600):
            if icon_button(ui, "Up", "arrow_up", "The folder above", "plain"):
                self._enter(ui, self._folder.parent)
            for name, place in self._places.items():
                imgui.same_line()
                if button(ui, name, style="lit" if place == self._folder else "quiet"):
                    self._enter(ui, place)
            paragraph(ui, short_path(self._folder))
            opened = self._list(ui)
            imgui.dummy((0, 0))
            if text_box(ui, "Path", "Or type or paste a path") and ui.texts["Path"].strip():
                opened = self._typed(ui)
            agreed = answer(ui, "Open", given=opened)
        if agreed and (ui.texts["Path"].strip() and not opened):
            self._typed(ui)
        if agreed and self._chosen:
            ui.do(self._action, self._chosen)
        return agreed is None

    def _typed(self, ui: Ui) -> bool:
        path = self._folder / os.path.expanduser(ui.texts["Path"].strip().strip("\"'"))  # noqa: PTH111
        if os.path.isdir(path):  # noqa: PTH112
            self._enter(ui, path)
            return False
        self._chosen = path
        return True

    def _list(self, ui: Ui) -> bool:
        opened, entries = False, self._entries
        imgui.push_style_color(imgui.Col_.child_bg, theme.CARD)
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 0))
        imgui.begin_child(f"files {hash(self._folder)}", (0, 10 * _ROW))
        for number in visible_rows(len(entries), _ROW):
            is_file, name = entries[number]
            clicked, box = hot_area(ui, name, room(), _ROW)
            if (path := self._folder / name) == self._chosen or imgui.is_item_hovered():
                fill(box, theme.HOVERED if path == self._chosen else theme.RAISED)
            mark = (icon("file"), theme.MUTED) if is_file else (icon("folder"), theme.ACCENT)
            put(ui, mark[0], (box[0] + 10, box[1], 20, _ROW), mark[1])
            put(ui, name, (box[0] + 34, box[1], box[2] - 40, _ROW))
            if clicked and not is_file:
                self._enter(ui, path)
            elif clicked:
                opened, self._chosen = path == self._chosen, path
        if not entries:
            corner = imgui.get_cursor_screen_pos()
            put(ui, self._empty, (corner.x, corner.y, room(), 10 * _ROW), theme.MUTED, 0.5)
        imgui.end_child()
        imgui.pop_style_var()
        imgui.pop_style_color()
        return opened

    def _enter(self, ui: Ui, folder: Path) -> None:
        self._folder = ui.memory[self._title] = folder
        self._chosen, self._entries, ui.texts["Path"] = None, [], ""
        self._empty = "Nothing here can be opened"
        try:
            with os.scandir(folder) as listing:
                found = [
                    (not entry.is_dir(), entry.name) for entry in listing if entry.name[0] != "."
                ]
            if sys.platform == "win32" and folder == folder.parent:
                drives = ctypes.windll.kernel32.GetLogicalDrives()
                found += [(False, f"{chr(65 + n)}:\\") for n in range(26) if drives >> n & 1]
        except OSError as error:
            self._empty = cause(error).capitalize()
        else:
            wanted = [
                (file, name)
                for file, name in found
                if not file or name.lower().endswith(self._kinds)
            ]
            self._entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))
