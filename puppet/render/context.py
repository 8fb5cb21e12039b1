"""Getting OpenGL with no window."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import moderngl

from puppet.errors import PuppetError
from puppet.render.stage import Stage, View

GL_VERSION = 330


def opengl_missing(reason: object) -> PuppetError:
    remedy = (
        "Install Mesa (on Debian and Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
        " or your graphics card's driver."
        if sys.platform == "linux"
        else "Update your graphics driver."
    )
    return PuppetError(f"OpenGL 3.3 is not available on this machine ({reason}). {remedy}")


@contextmanager
def offscreen_stage(view: View) -> Iterator[Stage]:
    # On Linux the default back end needs an X display, and EGL does not.
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        context = moderngl.create_context(GL_VERSION, standalone=True, **settings)
    except Exception as error:  # glcontext raises nothing more specific
        raise opengl_missing(error) from error
    try:
        with closing(Stage(context, view)) as stage:
            yield stage
    finally:
        # While this thread has it current, X11 refuses a window's context and ends the process.
        # Elsewhere `release` sees to that, and this would restore a context that was never stored.
        if sys.platform == "linux":
            context.__exit__(None, None, None)  # type: ignore[no-untyped-call]
        context.release()
