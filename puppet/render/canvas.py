"""What the puppets are drawn on, and how their edges come out smooth."""

from contextlib import ExitStack
from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from puppet.avatar.material import Rgba
from puppet.mpeg4 import Floats
from puppet.render.bounds import EVERYWHERE
from puppet.render.programs import covering_program

_SAMPLES = 4
_AROUND = ((-3,), (4,))  # pixels, since an edge is smoothed on both sides
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


def best_samples(context: moderngl.Context) -> int:
    """Multisampling is nearly free on a GPU, and more than doubles a frame's time in software."""
    software = any(name in context.info["GL_RENDERER"].lower() for name in _SOFTWARE)
    return 0 if software else min(_SAMPLES, context.max_samples)


class Canvas:
    """With no samples, a filter smooths the edges afterwards."""

    def __init__(self, context: moderngl.Context, size: tuple[int, int], samples: int) -> None:
        self._context, self._held = context, ExitStack()
        self._colour = self._own(
            context.renderbuffer(size, samples=samples) if samples else context.texture(size, 4)
        )
        depth = self._own(context.depth_renderbuffer(size, samples=samples))
        self._rough: moderngl.Framebuffer = self._own(context.framebuffer(self._colour, depth))
        self.texture: moderngl.Texture = self._own(context.texture(size, 4))
        attachments = [self.texture] if samples else [self.texture, depth]
        self.finished: moderngl.Framebuffer = self._own(context.framebuffer(*attachments))
        self._filters = []
        self._background: Rgba | None = None
        self._stale = EVERYWHERE  # where `finished` holds something other than the background
        if not samples:
            self._colour.repeat_x = self._colour.repeat_y = False
            for shader, where in (("edges.frag", "1"), ("smooth.frag", "==")):
                program = self._own(covering_program(context, shader))
                self._filters.append((self._own(context.vertex_array(program, [])), where))

    def begin(self, background: Rgba) -> None:
        # The filter adds the colour last, so that edges are the same on any background.
        self._rough.use()
        self._rough.clear(*() if self._filters else background)
        if background != self._background:
            self._background, self._stale = background, EVERYWHERE
        for array, _ in self._filters:
            array.program["background"] = background

    def finish(self, reach: Floats) -> None:
        """Nothing was drawn outside `reach`: the least and most X and Y, from -1 to 1."""
        context, size = self._context, self.texture.size
        self.finished.use()
        if self._filters:
            both, self._stale = np.r_[reach, self._stale], reach
            corners = np.array([both.min(axis=0), both.max(axis=0)])
            pixels = ((corners + 1) / 2 * size + _AROUND).astype(int).clip(0, size)
            (left, bottom), (right, top) = pixels.tolist()
            self.finished.scissor = (left, bottom, right - left, top - bottom)
        else:
            context.copy_framebuffer(self.finished, self._rough)
        for array, where in self._filters:
            context.enable_only(moderngl.DEPTH_TEST)
            context.depth_func = where
            self._colour.use(0)
            array.render(moderngl.TRIANGLES, vertices=3)
        context.depth_func, self.finished.scissor = "<", self.finished.viewport

    def read(self) -> NDArray[np.uint8]:
        width, height = self.texture.size
        pixels = np.empty((height, width, 4), np.uint8)
        self.finished.read_into(pixels, components=4)
        return pixels

    def release(self) -> None:
        self._held.close()

    def _own(self, resource: Any) -> Any:
        self._held.callback(resource.release)
        return resource
