"""The skin's painted colour."""

import numpy as np

from puppet.avatar.colours import linear
from puppet.avatar.material import Material, Shading, Slot
from puppet.mpeg4 import Floats, smoothstep
from puppet.rigging.part import paint
from puppet.rigging.pictures import grid, noise, texture
from puppet.rigging.skin import MM, Skin
from tools.head.atlas import SIZE, Atlas
from tools.head.character import Character
from tools.head.sculpt import Sculpt
from tools.head.wrinkles import age_lines, crease_texture

# The texture holds each place's colour against the skin's own, so that any tone can replace it.
_PLAIN = 0.8


def skin_material(head: Sculpt, atlas: Atlas, character: Character) -> Material:
    skin, tone = head.skin, np.array(linear(character.skin))
    blush, lip_colour = np.array(linear(character.blush)), np.array(linear(character.lips))
    place = atlas.spread(skin.positions)
    mirrored = np.dstack([abs(place[..., 0]), place[..., 1:]])

    def glow(centre: Floats, radius_mm: float) -> Floats:
        return np.exp(-((np.linalg.norm(mirrored - centre, axis=-1) / (radius_mm * MM)) ** 2))

    colours = tone * (1 + 0.008 * noise((SIZE, SIZE), (40, 40), 1)[..., None])
    colours = paint(colours, blush, 0.55 * glow((skin.at("5.1") + 1.5 * skin.at("5.3")) / 2.5, 21))
    colours = paint(
        colours, blush, 0.45 * glow(skin.at("9.3"), 12) + 0.2 * glow(skin.at("2.10"), 14)
    )
    colours = paint(colours, blush, 0.45 * atlas.spread(head.masks["ears"]))
    colours = paint(colours, blush * (0.62, 0.6, 0.45), _freckles(skin, place, character.freckles))
    colours *= 1 + _modelling(skin, mirrored)[..., None] * (0.8, 1.05, 1.15)
    colours *= 1 + character.lines * age_lines(skin, place)[..., None] * (0.9, 1.15, 1.2)

    lips = smoothstep(0.48, 0.82, atlas.spread(head.masks["lips"]))
    seam = 1 - smoothstep(0, 5 * MM, atlas.spread(skin.distance(skin.lips.whole)))
    from_upper, from_lower = (skin.distance(rim) for rim in (skin.lips.upper, skin.lips.lower))
    upper = atlas.spread(smoothstep(-2 * MM, 2 * MM, from_lower - from_upper))
    lip_colours = paint(
        lip_colour * (1.06 - 0.16 * upper[..., None]), lip_colour**1.25 * 0.75, 0.4 * seam
    )
    colours = paint(colours, lip_colours, np.maximum(lips, seam**3))

    colours = _round_eyes(colours, skin, atlas, mirrored, character)
    textures = {
        Slot.COLOUR: texture(colours / tone * _PLAIN),
        Slot.CREASES: crease_texture(skin, place, character.wrinkles),
    }
    red, green, blue = (tone / _PLAIN).tolist()
    colour = (red, green, blue, 1.0)
    return Material(Shading.SKIN, colour, textures, 0.56, role="skin", tone=linear(character.skin))


def _modelling(skin: Skin, mirrored: Floats) -> Floats:
    """Light and shade as a painter would add them, so that a small nose and jaw still read."""
    x, y, z = np.moveaxis(mirrored / MM, -1, 0)
    tip, cheek, lip = (skin.at(point) / MM for point in ("9.3", "5.3", "8.2"))

    def patch(across: float, up: float, width: float, height: float) -> Floats:
        return np.exp(-(((x - across) / width) ** 2) - ((y - up) / height) ** 2) * (z > -25)

    u, v = grid(SIZE, SIZE)
    light = patch(0, tip[1] / 2, 3.5, 17) + 0.8 * patch(cheek[0] - 8, cheek[1] + 2, 14, 7)
    shade = patch(9.5, tip[1] * 0.4, 4, 14) + 1.2 * patch(0, lip[1] - 3, 10, 3)
    return 0.12 * light - 0.13 * shade - 0.16 * smoothstep(0.24, 0.42, np.hypot(u - 0.5, v - 0.5))


def _round_eyes(
    colours: Floats, skin: Skin, atlas: Atlas, mirrored: Floats, character: Character
) -> Floats:
    x, y = mirrored[..., 0], mirrored[..., 1]
    inner, outer = skin.at("3.11"), skin.at("3.7")
    along = (x - inner[0]) / (outer[0] - inner[0])
    upper = smoothstep(-1.5 * MM, 1.5 * MM, y - inner[1] - along * (outer[1] - inner[1]))
    away, lid_colour = atlas.spread(skin.from_lids), np.array(linear(character.lips))
    shadow = smoothstep(0, 1, 1 - away / (5 * MM + 8 * MM * upper)) * (0.5 + 0.5 * along.clip(0, 1))
    colours = paint(
        colours, lid_colour * (0.5, 0.62, 0.6), shadow * (0.3 + 0.35 * character.make_up)
    )
    reach = (0.9 + upper * (0.7 + 0.9 * character.make_up * along.clip(0, 1))) * MM
    liner = smoothstep(1.25, 0.7, away / reach) * smoothstep(0.02, 0.3, along)
    return paint(colours, np.array(linear("#241513")), liner * (0.45 + 0.52 * upper))


def _freckles(skin: Skin, place: Floats, count: int) -> Floats:
    random, cover = np.random.default_rng(4), np.zeros(place.shape[:2], np.float32)
    for _ in range(count):
        x = random.uniform(-1, 1) * 1.15 * skin.at("5.3")[0]
        y = skin.at("9.3")[1] + (7 - 0.13 * abs(x) / MM + random.normal(0, 3.6)) * MM
        apart = np.hypot(place[..., 0] - x, place[..., 1] - y) / (random.uniform(0.6, 1.1) * MM)
        cover = np.maximum(cover, smoothstep(1.3, 0.6, apart) * random.uniform(0.35, 0.75))
    return cover * (place[..., 2] > -20 * MM)
