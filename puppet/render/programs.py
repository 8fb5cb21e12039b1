"""Shader programs, each compiled for just the features that its material uses."""

import cmath
from enum import StrEnum, auto
from typing import Any

import moderngl

from puppet.avatar.material import Material, Slot, Texture
from puppet.avatar.rig import MAX_JOINTS
from puppet.resources import SHADERS


class Pass(StrEnum):
    SHADED = auto()
    CEL = auto()  # the toon style, for a material that is not drawn that way already
    OUTLINE = auto()
    BLANK = auto()  # under a wireframe, to hide the lines behind
    WIRE = auto()


class Programs:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._compiled: dict[tuple[object, ...], moderngl.Program] = {}

    def get(self, material: Material, kind: Pass) -> moderngl.Program:
        features = (
            kind,
            material.shading,
            material.alpha,
            *(f"{s}_map" for s in material.textures),
        )
        key = (*features, *(texture.mirrored for texture in material.textures.values()))
        if key not in self._compiled:
            defines = [f"#define {feature.upper()}" for feature in features]
            defines += [_define_wrap(slot, texture) for slot, texture in material.textures.items()]
            header = "\n".join(["#version 330 core", f"#define JOINTS {MAX_JOINTS}", *defines, ""])
            vertex, lights, fragment = (
                (SHADERS / name).read_text()
                for name in ("surface.vert", "lights.glsl", "surface.frag")
            )
            self._compiled[key] = self._context.program(header + vertex, header + lights + fragment)
        return self._compiled[key]

    def release(self) -> None:
        for program in self._compiled.values():
            program.release()


def _define_wrap(slot: Slot, texture: Texture) -> str:
    """Return the macro, such as `COLOUR_UV`, that gives a texture's coordinates."""
    if not any(texture.mirrored):
        return f"#define {slot.upper()}_UV(p) (p)"
    u, v = map(int, texture.mirrored)
    return f"#define {slot.upper()}_UV(p) mix(p, 1.0 - abs(mod(p, 2.0) - 1.0), vec2({u}, {v}))"


def covering_program(context: moderngl.Context, fragment_shader: str) -> moderngl.Program:
    """Return a program that runs on every pixel when it is given three vertices."""
    vertex, fragment = ((SHADERS / name).read_text() for name in ("cover.vert", fragment_shader))
    return context.program(vertex, fragment)


def material_uniforms(material: Material, seconds: float) -> dict[str, Any]:
    toon = material.toon
    return {
        "base_colour": material.colour,
        "roughness": material.roughness,
        "emissive": material.emissive,
        "cutoff": material.cutoff,
        # A mask scales the animation for each fragment, so the shader then applies it.
        "uv_matrix": _uv_matrix(material, 0.0 if Slot.DRIFT in material.textures else seconds),
        "uv_drift": tuple(speed * seconds for speed in material.uv_drift),
        "shade_colour": toon.shade,
        "shade_edge": (toon.toony - 1 - toon.shift, 1.001 - toon.toony - toon.shift),
        "matcap_colour": toon.matcap,
        "outline_colour": toon.outline,
        "outline_tint": toon.outline_tint,
        "rim_colour": toon.rim,
        "rim_shape": (max(toon.rim_power, 1e-4), toon.rim_lift),
    }


def _uv_matrix(material: Material, seconds: float) -> list[float]:
    """MToon turns a texture about its middle and scrolls it, after glTF has placed it."""
    # As complex numbers, a turn is a product.
    right, down, spin = (speed * seconds for speed in material.uv_drift)
    spun = cmath.rect(1, spin)
    turned = spun * cmath.rect(1, -material.uv_turn)
    along_u, along_v = turned * material.uv_scale[0], turned * 1j * material.uv_scale[1]
    middle = 0.5 + 0.5j
    offset = spun * (complex(*material.uv_offset) - middle) + middle + complex(right % 1, down % 1)
    return [part for z in (along_u, along_v, offset) for part in (z.real, z.imag)]
