"""One rig's buffers and textures on the GPU."""

from contextlib import ExitStack
from functools import cached_property
from typing import Any

import moderngl
import numpy as np

from puppet.avatar import Figure, Rig
from puppet.avatar.material import Alpha, Material, Texture
from puppet.avatar.rig import MAX_JOINTS
from puppet.render.bounds import Bounds
from puppet.render.camera import Camera
from puppet.render.creases import crease_depths
from puppet.render.programs import Pass, Programs, material_uniforms
from puppet.render.reshaping import Reshaper
from puppet.render.styles import passes


class Drawing:
    def __init__(self, context: moderngl.Context, programs: Programs, rig: Rig) -> None:
        self._context, self._programs, self._held = context, programs, ExitStack()
        self._rig = rig  # held, since the stage knows this drawing by the identity of its arrays
        self._reshaper = Reshaper(rig)
        mesh, skeleton, moved = rig.mesh, rig.skeleton, rig.basis.vertices
        # The vertices that targets move come first, so that one short write updates them.
        order = np.r_[moved, np.setdiff1d(np.arange(len(mesh.positions)), moved)].astype(np.intp)

        def buffer(*columns: np.ndarray) -> moderngl.Buffer:
            return self._own(context.buffer(np.hstack(columns)[order].astype("f4").tobytes()))

        self._shape = buffer(mesh.positions, mesh.normals)
        look = buffer(mesh.uvs, mesh.colours, mesh.light, skeleton.joints, skeleton.weights)
        self._layout = [
            (self._shape, "3f 3f", "position", "normal"),
            (look, "2f 4f 2f 4f 4f", "uv", "colour", "light", "joints", "weights"),
        ]
        self._indices = self._own(
            context.buffer(order.argsort()[rig.triangles].astype("u4").tobytes())
        )
        self._joints = self._own(context.buffer(reserve=MAX_JOINTS * 48, dynamic=True))
        self._arrays: dict[int, moderngl.VertexArray] = {}
        self._textures: dict[Texture, moderngl.Texture] = {}

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self._rig)

    def draw(self, figure: Figure, camera: Camera, style: str) -> None:
        if len(figure.offsets):
            self._shape.write(self._reshaper.reshaped(figure.offsets))
        self._joints.write(figure.joints.astype("f4"))
        self._joints.bind_to_uniform_block(0)
        shared = {
            "view_projection": camera.view_projection.T.ravel().tolist(),
            "eye": camera.position.tolist(),
            "crease_depths": crease_depths(figure.action.faps).tolist(),
        }
        first, jobs = 0, []
        for number, surface in enumerate(figure.rig.surfaces):
            worn = figure.action.materials.get(number, surface.material)
            jobs += [(*job, first, surface.triangles.size) for job in passes(worn, style)]
            first += surface.triangles.size
        for kind, material, first, count in sorted(
            jobs, key=lambda job: job[1].alpha is Alpha.BLEND
        ):
            uniforms = shared | material_uniforms(material, figure.seconds)
            scale = camera.picture_height if material.toon.on_screen else 1
            uniforms["outline_width"] = material.toon.outline_width * scale
            self._prepared(material, kind, uniforms).render(first=first, vertices=count)
        self._context.wireframe, self._context.cull_face = False, "back"
        self._context.polygon_offset = (0, 0)
        self._write_depth(True)

    def release(self) -> None:
        self._held.close()

    def _prepared(
        self, material: Material, kind: Pass, uniforms: dict[str, Any]
    ) -> moderngl.VertexArray:
        context, program = self._context, self._programs.get(material, kind)
        for place, (slot, texture) in enumerate(material.textures.items()):
            self._texture(texture).use(place)
            uniforms[f"{slot}_map"] = place
        for name in uniforms.keys() & set(program):
            program[name] = uniforms[name]

        flags = moderngl.DEPTH_TEST
        flags |= moderngl.CULL_FACE * (kind is Pass.OUTLINE or not material.double_sided)
        flags |= moderngl.BLEND * (material.alpha is Alpha.BLEND)
        context.enable_only(flags)
        context.cull_face = "front" if kind is Pass.OUTLINE else "back"
        context.wireframe = kind is Pass.WIRE
        context.polygon_offset = (1, 1) if kind is Pass.BLANK else (0, 0)
        self._write_depth(material.writes_depth)
        if program.glo not in self._arrays:
            array = context.vertex_array(program, self._layout, self._indices, skip_errors=True)
            self._arrays[program.glo] = self._own(array)
        return self._arrays[program.glo]

    def _write_depth(self, wanted: bool) -> None:
        if self._context.fbo.depth_mask != wanted:
            self._context.fbo.depth_mask = wanted

    def _texture(self, texture: Texture) -> moderngl.Texture:
        if texture not in self._textures:
            height, width, _ = texture.pixels.shape
            made = self._own(self._context.texture((width, height), 4, texture.pixels.tobytes()))
            # moderngl has no mirrored repeat, so the shader folds those coordinates.
            made.repeat_x, made.repeat_y = (
                repeats and not mirrored
                for repeats, mirrored in zip(texture.repeat, texture.mirrored, strict=True)
            )
            made.build_mipmaps()
            near = moderngl.LINEAR if texture.smooth else moderngl.NEAREST
            made.filter = (moderngl.LINEAR_MIPMAP_NEAREST, near)
            self._textures[texture] = made
        return self._textures[texture]

    def _own[Resource: (moderngl.Buffer, moderngl.Texture, moderngl.VertexArray)](
        self, resource: Resource
    ) -> Resource:
        self._held.callback(resource.release)
        return resource
