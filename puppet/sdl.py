"""The copy of SDL that pygame loaded, for the few calls that pygame does not pass on."""

import ctypes
import sys
from functools import cache


@cache
def library() -> ctypes.CDLL:
    import pygame.base

    # Outside Windows, a library's handle also finds the symbols of those that it links to.
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    sdl.SDL_GetWindowFromID.restype = sdl.SDL_GL_GetCurrentContext.restype = ctypes.c_void_p
    sdl.SDL_GetAudioDeviceName.restype = ctypes.c_char_p
    return sdl
