"""What the windows need of SDL beyond pygame."""

from ctypes import byref, c_int, c_void_p
from pathlib import Path

import pygame

from puppet.sdl import library


def _handle(window: pygame.Window) -> c_void_p:
    return c_void_p(library().SDL_GetWindowFromID(window.id))


def pixel_size(window: pygame.Window) -> tuple[int, int]:
    """On a dense screen this is more than `window.size`."""
    width, height = c_int(), c_int()
    library().SDL_GL_GetDrawableSize(_handle(window), byref(width), byref(height))
    return max(width.value, 1), max(height.value, 1)


def current_context() -> c_void_p:
    return c_void_p(library().SDL_GL_GetCurrentContext())


def draw_on(window: pygame.Window, context: c_void_p) -> bool:
    """The loop keeps its own time: waiting for the screen would stop it when a window hides."""
    failed = library().SDL_GL_MakeCurrent(_handle(window), context)
    library().SDL_GL_SetSwapInterval(0)
    return not failed


def show(window: pygame.Window) -> None:
    """Unlike `window.flip`, this lets other threads run while the picture is finished."""
    library().SDL_GL_SwapWindow(_handle(window))


def open_for_the_user(path: Path) -> None:
    library().SDL_OpenURL(path.resolve().as_uri().encode())
