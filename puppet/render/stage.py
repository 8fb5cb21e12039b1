"""The picture of the puppets. Windows, files and tests all draw on one of these."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from puppet.avatar import Figure, Rig
from puppet.avatar.rig import Framing
from puppet.render.backdrop import Backdrop
from puppet.render.bounds import EVERYWHERE
from puppet.render.camera import SHOULDER_ROOM, Camera, Orbit, frame_head, in_place
from puppet.render.canvas import Canvas, best_samples
from puppet.render.drawing import Drawing
from puppet.render.programs import Programs


@dataclass
class View:
    size: tuple[int, int]
    background: tuple[float, float, float, float] | Image.Image  # a colour is premultiplied
    mirror: bool = False  # reverses the order of the figures. Each mirrors its own motion
    style: str = "soft"
    framing: Framing | None = None  # in place of each rig's own
    samples: int | None = None  # for each pixel. By default, as suits the machine
    orbit: Orbit = field(default_factory=Orbit)

    def camera(self, rig: Rig, number: int = 0, figures: int = 1) -> Camera:
        """Several figures stand side by side, from the left."""
        share = SHOULDER_ROOM / figures if figures > 1 else 1
        aspect = share * self.size[0] / self.size[1]
        camera = frame_head(self.framing or rig.framing, aspect, self.orbit)
        place = figures - 1 - number if self.mirror else number
        return in_place(camera, place, figures) if figures > 1 else camera


class Stage:
    """Owns its GPU resources. Rows are drawn top first, as files and Dear ImGui want them."""

    def __init__(self, context: moderngl.Context, view: View) -> None:
        self.view = view
        self.context = context
        self._programs = Programs(context)
        self._drawings: dict[tuple[int, ...], Drawing] = {}
        self._backdrop: Backdrop | None = None
        self._samples = best_samples(context) if view.samples is None else view.samples
        self._canvas = Canvas(context, view.size, self._samples)

    @property
    def texture(self) -> moderngl.Texture:
        return self._canvas.texture

    def draw(self, figures: Sequence[Figure]) -> None:
        context, view = self.context, self.view
        if view.size != self.texture.size:
            self._release_backdrop()
            self._canvas.release()
            self._canvas = Canvas(context, view.size, self._samples)
        for gone in self._drawings.keys() - {_shape_of(figure.rig) for figure in figures}:
            self._drawings.pop(gone).release()
        self._canvas.begin(view.background if isinstance(view.background, tuple) else (0, 0, 0, 0))
        context.front_face = "cw"
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        corners = [] if isinstance(view.background, tuple) else [*EVERYWHERE]
        for number, figure in enumerate(figures):
            if (shape := _shape_of(figure.rig)) not in self._drawings:
                self._drawings[shape] = Drawing(context, self._programs, figure.rig)
            camera = view.camera(figure.rig, number, len(figures))
            camera.view_projection[1] *= -1
            self._drawings[shape].draw(figure, camera, view.style)
            if not self._samples:  # only the filter needs them
                corners.extend(self._drawings[shape].bounds.of(figure, camera))
        reach = np.sort(corners, axis=0)[[0, -1]] if corners else np.zeros((2, 2))
        self._canvas.finish(reach)
        if not isinstance(view.background, tuple):
            self._draw_backdrop(view.background)

    def read(self) -> NDArray[np.uint8]:
        """Return the last picture as RGBA, with colour premultiplied by alpha."""
        return self._canvas.read()

    def close(self) -> None:
        self._release_backdrop()
        self._canvas.release()
        for drawing in self._drawings.values():
            drawing.release()
        self._programs.release()

    def _draw_backdrop(self, picture: Image.Image) -> None:
        if self._backdrop is None or self._backdrop.picture is not picture:
            self._release_backdrop()
            self._backdrop = Backdrop(self.context, picture, self.view.size)
        self._backdrop.draw_behind()

    def _release_backdrop(self) -> None:
        if self._backdrop is not None:
            self._backdrop.release()
        self._backdrop = None


def _shape_of(rig: Rig) -> tuple[int, ...]:
    """A rig with new colours keeps the buffers that it had."""
    return tuple(map(id, (rig.mesh, rig.basis, rig.skeleton, *(s.triangles for s in rig.surfaces))))
