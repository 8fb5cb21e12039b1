"""A picture behind the puppets."""

import moderngl
import numpy as np
from PIL import Image, ImageOps

from puppet.render.programs import covering_program


class Backdrop:
    """Fills the stage with the picture, cropped about its middle."""

    def __init__(self, context: moderngl.Context, picture: Image.Image, size: tuple[int, int]):
        self.picture, self._context = picture, context
        fitted = ImageOps.fit(picture.convert("RGBa"), size, Image.Resampling.BICUBIC)
        self._texture = context.texture(size, 4, np.asarray(fitted).tobytes())
        self._program = covering_program(context, "backdrop.frag")
        self._array = context.vertex_array(self._program, [])

    def draw_behind(self) -> None:
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE_MINUS_DST_ALPHA, moderngl.ONE
        self._texture.use(0)
        self._array.render(moderngl.TRIANGLES, vertices=3)

    def release(self) -> None:
        for resource in (self._array, self._program, self._texture):
            resource.release()
