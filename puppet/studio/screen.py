"""A window with OpenGL, and a stage to show in it."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property

import moderngl
import pygame

from puppet.avatar import Figure
from puppet.errors import PuppetError
from puppet.quiet import without_stderr
from puppet.render import GL_VERSION, Stage, View, opengl_missing
from puppet.render.programs import covering_program
from puppet.resources import DEFAULT_AVATAR, HEADS
from puppet.studio import sdl

OUTPUT_TITLE = "Puppet output"
Area = tuple[int, int, int, int]
_LINES_AT_SCALE_1, _OUTPUT_OFFSET = 1000, 70
_HINTS = {
    "SDL_WINDOWS_DPI_SCALING": "1",
    "SDL_VIDEO_X11_WMCLASS": "puppet",
    "SDL_IME_SHOW_UI": "1",  # the system's own list of candidates
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",  # a covered window can then be captured
}
_GL_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG: 1,  # macOS gives 3.3 only with this
}


class Screen:
    def __init__(self, title: str, size: tuple[int, int], view: View) -> None:
        self.output: pygame.Window | None = None
        with ExitStack() as held:
            held.callback(pygame.display.quit)
            self.window = _open(title, size)
            held.callback(self.window.destroy)
            self._gl = sdl.current_context()
            sdl.draw_on(self.window, self._gl)
            self.context = _attach()
            held.callback(self.context.release)
            self.stage = held.enter_context(closing(Stage(self.context, view)))
            presenter = covering_program(self.context, "present.frag")
            self._presenter = self.context.vertex_array(presenter, [])
            held.callback(self.close_output)
            self._held = held.pop_all()
        # Elsewhere the system gives a dense screen's windows more pixels than their size.
        dense = pygame.display.get_driver() == "x11" and min(self._desktop()) // _LINES_AT_SCALE_1
        self.usual_scale = float(max(dense, 1))

    @cached_property
    def spare_stage(self) -> Stage:
        """For outputs, while `stage` shows a preview that they must not."""
        return self._held.enter_context(closing(Stage(self.context, replace(self.stage.view))))

    def fit(self, scale: float, size: tuple[int, int]) -> None:
        """Size the window for its interface, within the screen."""
        room = min(0.94 * most / side for most, side in zip(self._desktop(), size, strict=True))
        if pygame.display.get_driver() != "offscreen":  # which has no screen to keep within
            scale = min(scale, room)
        if (fitted := (round(size[0] * scale), round(size[1] * scale))) != self.window.size:
            self.window.size, self.window.position = fitted, pygame.WINDOWPOS_CENTERED

    def present(
        self,
        area: Area,
        pixels: tuple[int, int],
        around: Sequence[float] = (0, 0, 0),
        stage: Stage | None = None,
    ) -> None:
        """Copy the stage's last picture to a left, bottom, width and height in the window."""
        target = self.context.screen
        target.use()
        target.viewport = target.scissor = (0, 0, *pixels)
        if area != target.viewport:
            target.clear(around[0], around[1], around[2], 1)
        target.viewport = area
        self.context.enable_only(moderngl.NOTHING)
        (stage or self.stage).texture.use(0)
        self._presenter.program["area"] = area
        self._presenter.render(moderngl.TRIANGLES, vertices=3)

    def show_alone(self, figures: Sequence[Figure]) -> None:
        pixels = self.stage.view.size = sdl.pixel_size(self.window)
        self.stage.draw(figures)
        self.present((0, 0, *pixels), pixels)
        sdl.show(self.window)

    def open_output(self, size: tuple[int, int]) -> None:
        """Open a second window, which shows the stage's picture and nothing else."""
        self.close_output()
        try:
            # It opens behind the controls, with a corner showing.
            left, top = (place + _OUTPUT_OFFSET for place in self.window.position)
            self.output = pygame.Window(OUTPUT_TITLE, size, (left, top), opengl=True)
            # Windows scales every window by the display's setting, and `size` is in pixels.
            if (scale := sdl.pixel_size(self.output)[0] / self.output.size[0]) != 1:
                self.output.size = (round(size[0] / scale), round(size[1] / scale))
            self.output.set_icon(_icon())
            self.window.focus()
        except pygame.error as error:
            raise PuppetError(f"The output window could not be opened: {error}") from error
        finally:
            sdl.draw_on(self.window, self._gl)  # the new window came with a context of its own

    def show_output(self, stage: Stage) -> None:
        if self.output and sdl.draw_on(self.output, self._gl):
            pixels = sdl.pixel_size(self.output)
            self.present((0, 0, *pixels), pixels, stage=stage)
            sdl.show(self.output)
            sdl.draw_on(self.window, self._gl)

    def close_output(self) -> None:
        if self.output:
            self.output.destroy()
            sdl.draw_on(self.window, self._gl)
        self.output = None

    def close(self) -> None:
        self._held.close()

    def _desktop(self) -> tuple[int, int]:
        return pygame.display.get_desktop_sizes()[0]


def _open(title: str, size: tuple[int, int]) -> pygame.Window:
    for hint, choice in _HINTS.items():
        os.environ.setdefault(hint, choice)
    try:
        with without_stderr():  # SDL tries each display system, and Wayland complains
            pygame.display.init()
    except pygame.error as error:
        raise PuppetError(f"no window can be opened: {error}") from error
    # With no screen, SDL would fall back on a window that nobody can see or close.
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get(
        "SDL_VIDEODRIVER"
    ):
        raise PuppetError("there is no display to open a window on. `puppet track` needs none")
    try:
        for attribute, value in _GL_ATTRIBUTES.items():
            pygame.display.gl_set_attribute(attribute, value)
        window = pygame.Window(title, size, opengl=True, resizable=True, allow_high_dpi=True)
    except pygame.error as error:
        raise opengl_missing(error) from error
    window.set_icon(_icon())
    return window


def _icon() -> pygame.Surface:
    return pygame.image.load(HEADS / f"{DEFAULT_AVATAR}.webp")


def _attach() -> moderngl.Context:
    try:
        moderngl.init_context()
        context = moderngl.get_context()
    except Exception as error:  # moderngl raises nothing more specific
        raise opengl_missing(error) from error
    if context.version_code < GL_VERSION:
        raise opengl_missing(f"it has version {context.version_code / 100:g}")
    return context
