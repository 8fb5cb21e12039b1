"""The window: the stage, the bar below it and the panel beside it. It is the loop's target."""

import time
from contextlib import ExitStack, closing
from pathlib import Path

import pygame

from puppet.api.appearance import backdrop
from puppet.engine import World, posed_bodies, run, wall_clock
from puppet.studio import sdl
from puppet.studio.drops import open_file
from puppet.studio.keyboard import Keyboard
from puppet.studio.panels import PANELS
from puppet.studio.screen import Screen
from puppet.studio.session import Session
from puppet.studio.settings import SCALES
from puppet.studio.ui import bar, dialogs, side, stage_view, toasts
from puppet.studio.ui.gui import Gui
from puppet.studio.ui.state import Ui
from puppet.studio.ui.theme import BAR_HEIGHT, PANEL, SIDE_WIDTH
from puppet.studio.ui.widgets import Box

SIZE, MIN_SIZE = (1280, 720), (900, 560)


def run_window(session: Session, size: tuple[int, int] | None = None) -> None:
    with closing(Window(session, size)) as window:
        run(session.world, wall_clock(session.rate, session.driver.arrived), window.show)


class Window:
    def __init__(self, session: Session, size: tuple[int, int] | None = None) -> None:
        self._session, self._minimised = session, False
        with ExitStack() as held:
            self.screen = held.enter_context(
                closing(Screen("Puppet", size or SIZE, session.wardrobe.view()))
            )
            self._gui = held.enter_context(closing(Gui()))
            self._keyboard = held.enter_context(closing(Keyboard(session)))
            self.ui = Ui(self.screen, self._keyboard, session.notices, self._gui.fonts)
            self._held = held.pop_all()
        self._fitted_to = self._wanted_scale()
        if size is None:
            self.screen.fit(self._fitted_to, SIZE)
        session.shelf.show = sdl.open_for_the_user

    def show(self, world: World) -> bool:
        session, screen = self._session, self.screen
        session.has_output_window = screen.output is not None
        session.update(world.now)
        if not all(self._handle(event) for event in pygame.event.get()):
            return False
        self._keyboard.update()
        if self._fitted_to != self._wanted_scale():
            self._fitted_to = self._wanted_scale()
            screen.fit(self._fitted_to, SIZE)
        if not self._minimised or screen.output or session.outlets.camera:
            self.draw(world)
        if not self._minimised:
            sdl.show(screen.window)
        if session.driver.live and (frame_time := session.find_newest_frame_time()):
            self.ui.note_latency(time.perf_counter() - frame_time)
        return True

    def draw(self, world: World) -> None:
        session, screen, ui = self._session, self.screen, self.ui
        pixels = sdl.pixel_size(screen.window)
        scale = self._scale() * pixels[0] / max(screen.window.size[0], 1)
        width, height = pixels[0] / scale, pixels[1] / scale
        room = (0.0, 0.0, max(width - SIDE_WIDTH, 1), max(height - BAR_HEIGHT, 1))
        ui.prepare(session)
        has_outputs = bool(screen.output or session.outlets.camera)
        if has_outputs:
            self._draw_outputs(world)
        if self._minimised:
            return
        if has_outputs and not session.previews:
            picture = _fit_box(screen.stage.view.size, room)
        else:
            picture = self._draw_stage(world, room, scale)
        figures = posed_bodies(world, session.shown_puppets)
        left, top, wide, tall = (round(side * scale) for side in picture)
        screen.present((left, pixels[1] - top - tall, wide, tall), pixels, PANEL)
        with self._gui.frame((width, height), scale, self._scale()):
            ui.guarded(stage_view.draw, ui, session, picture, figures)
            ui.guarded(bar.draw, ui, session, (0, room[3], room[2], BAR_HEIGHT))
            side.draw(ui, session, (room[2], 0, SIDE_WIDTH, height), PANELS)
            ui.guarded(toasts.draw, ui, session, room)
            if not ui.guarded(dialogs.draw, ui):
                ui.dialog = None

    def close(self) -> None:
        self._held.close()

    def _draw_outputs(self, world: World) -> None:
        """Draw the live puppets. The studio's window shares this picture, unless it previews."""
        session, screen = self._session, self.screen
        stage = screen.spare_stage if session.previews else screen.stage
        view = stage.view = session.live_view
        if camera := session.outlets.camera:
            view.size = camera.size
        if screen.output and session.settings.key_colour:
            view.background = backdrop(session.settings.key_colour)
        stage.draw(posed_bodies(world, session.puppets))
        screen.show_output(stage)
        if camera:
            camera.send(stage.read())

    def _draw_stage(self, world: World, room: Box, scale: float) -> Box:
        """Return where the picture goes. A take is framed as its video will be."""
        session, stage = self._session, self.screen.stage
        view = stage.view = session.wardrobe.view() if session.previews else session.live_view
        if session.shelf.review:
            room = _fit_box(view.size, room)
        view.size = (max(round(room[2] * scale), 1), max(round(room[3] * scale), 1))
        if isinstance(view.background, tuple):
            view.background = (*view.background[:3], 1.0)
        stage.draw(posed_bodies(world, session.shown_puppets))
        return room

    def _handle(self, event: pygame.event.Event) -> bool:
        output = self.screen.output
        if output and getattr(event, "window", None) is output:
            if event.type == pygame.WINDOWCLOSE:
                self.screen.close_output()
            self._keyboard.handle(event, typing=False)
            return True
        if event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED):
            self._minimised = event.type == pygame.WINDOWMINIMIZED
        elif event.type == pygame.DROPFILE:
            with self._session.notices.reporting():
                self.ui.panel = open_file(self._session, Path(event.file))
        rebinding = self._keyboard.rebinding and event.type == pygame.KEYDOWN
        self._keyboard.handle(event, self._gui.typing or self.ui.dialog is not None)
        if not rebinding:
            self._gui.handle(event)
        return event.type not in (pygame.QUIT, pygame.WINDOWCLOSE) or not self._may_close()

    def _may_close(self) -> bool:
        if not (self._session.editor and self._session.editor.changed):
            return True

        def close() -> None:
            self._session.editor = None
            pygame.event.post(pygame.event.Event(pygame.QUIT))

        detail = "Your changes to the rig have not been saved."
        self.ui.dialog = dialogs.Confirm("Close Puppet?", detail, "Close", close)
        return False

    def _wanted_scale(self) -> float:
        return (
            max(scale, SCALES[0])
            if (scale := self._session.settings.scale)
            else self.screen.usual_scale
        )

    def _scale(self) -> float:
        """As large as was asked for, while the controls still fit."""
        fits = (side / least for side, least in zip(self.screen.window.size, MIN_SIZE, strict=True))
        return max(min(self._wanted_scale(), *fits), 0.1)


def _fit_box(size: tuple[int, int], bounds: Box) -> Box:
    """Return the largest box with the aspect ratio of `size`, centred in `bounds`."""
    scale = min(bounds[2] / size[0], bounds[3] / size[1])
    width, height = size[0] * scale, size[1] * scale
    return (bounds[2] - width) / 2, (bounds[3] - height) / 2, width, height
