"""A user's own colours and skin on an avatar."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from puppet.avatar.material import GAMMA, Material, Rgb, Slot, Texture
from puppet.avatar.rig import Mesh, Rig, Surface
from puppet.errors import PuppetError

_DARKEST, _LIGHTEST = 0.004, 0.85  # true black or white would show no form
_TEMPLATE_SIDE = 2048


def recoloured(rig: Rig, role: str, colour: Rgb) -> Rig:
    """Scale all that has this role, so that lips, brows and strands keep their shades."""

    def dyed(material: Material) -> Material:
        red, green, blue = (min(max(level, _DARKEST), _LIGHTEST) for level in colour)
        scale = np.divide((red, green, blue, 1), np.maximum((*material.tone, 1), 1e-4))
        return replace(material, colour=tuple(scale * material.colour), tone=(red, green, blue))

    return _with(rig, {n: dyed(rig.surfaces[n].material) for n in _numbers(rig, role)})


def reskinned(rig: Rig, picture: Image.Image) -> Rig:
    """Wear a picture as the skin. Where it is transparent, the skin's own colours show."""
    number = _skin(rig)
    material = rig.surfaces[number].material
    side = min(max(*picture.size, 1024), _TEMPLATE_SIDE)
    worn = Image.alpha_composite(_painted(material, side), picture.resize((side, side)))
    textures = material.textures | {Slot.COLOUR: Texture(np.asarray(worn))}
    return _with(rig, {number: replace(material, colour=(1, 1, 1, 1), textures=textures)})


def skin_template(rig: Rig, lines: bool) -> Image.Image:
    """Return the skin's picture to paint on or, with `lines`, its triangles alone."""
    skin = rig.surfaces[_skin(rig)]
    if not lines:
        return _painted(skin.material, _TEMPLATE_SIDE).convert("RGB")
    template = Image.new("RGBA", (2 * _TEMPLATE_SIDE,) * 2)
    pen = ImageDraw.Draw(template)
    for corners in rig.mesh.uvs[skin.triangles[:, [0, 1, 2, 0]]] * template.width:
        pen.line(corners.ravel().tolist(), (0, 0, 0, 255))
    return template.reduce(2)


def marked_as_skin(material: Material, mesh: Mesh, vertex: int) -> Material:
    """Let a user change this material, whose tone is its colour at a vertex."""
    tone = mesh.colours[vertex, :3] * material.colour[:3]
    if (texture := material.textures.get(Slot.COLOUR)) is not None:
        row, column = (
            mesh.uvs[vertex, ::-1] % 1 * (np.array(texture.pixels.shape[:2]) - 1)
        ).astype(int)
        tone = tone * (texture.pixels[row, column, :3] / 255) ** GAMMA
    red, green, blue = tone.tolist()
    return replace(material, role="skin", tone=(red, green, blue))


def _painted(material: Material, side: int) -> Image.Image:
    plain = Texture(np.full((1, 1, 4), 255, np.uint8))
    tint = np.array([*material.colour[:3], 1]) ** (1 / GAMMA)
    pixels = (material.textures.get(Slot.COLOUR, plain).pixels * tint).round().clip(0, 255)
    return Image.fromarray(pixels.astype(np.uint8)).resize((side, side))


def _numbers(rig: Rig, role: str) -> list[int]:
    if numbers := [n for n, surface in enumerate(rig.surfaces) if surface.material.role == role]:
        return numbers
    raise PuppetError(
        f"its {role} cannot be changed, because the file does not say which part that is"
    )


def _skin(rig: Rig) -> int:
    number = _numbers(rig, "skin")[0]
    if not np.ptp(rig.mesh.uvs[rig.surfaces[number].triangles]):
        raise PuppetError("its skin has no UV layout to put a picture on")
    return number


def _with(rig: Rig, materials: dict[int, Material]) -> Rig:
    surfaces = (
        Surface(s.triangles, materials.get(n, s.material)) for n, s in enumerate(rig.surfaces)
    )
    return replace(rig, surfaces=tuple(surfaces))
