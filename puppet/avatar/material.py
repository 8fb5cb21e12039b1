"""How a surface looks, whatever file it came from. Colours are in linear light."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

import numpy as np
from numpy.typing import NDArray

Rgb = tuple[float, float, float]
Rgba = tuple[float, float, float, float]
GAMMA = 2.2
TEXTURE_SIDE = 2048  # larger ones are shrunk


class Shading(StrEnum):
    LIT = auto()
    SKIN = auto()  # light bleeds past the shadow's edge
    HAIR = auto()  # a band of sheen runs across the strands, which lie along V
    EYE = auto()  # has a catchlight. The texture's alpha marks the iris, which alone takes colour
    TOON = auto()  # MToon
    UNLIT = auto()


class Alpha(StrEnum):
    OPAQUE = auto()
    MASK = auto()
    BLEND = auto()


class Slot(StrEnum):
    """What a texture is for."""

    COLOUR = auto()
    NORMAL = auto()
    EMISSIVE = auto()
    SHADE = auto()
    MATCAP = auto()
    RIM = auto()
    OUTLINE = auto()  # green scales the outline's width
    DRIFT = auto()  # blue scales the UV animation
    CREASES = auto()  # light and shade about mid-grey: forehead, frown, smile, dimples


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: NDArray[np.uint8]  # RGBA as stored in a picture. UV (0, 0) is the top left
    repeat: tuple[bool, bool] = (True, True)
    smooth: bool = True
    mirrored: tuple[bool, bool] = (False, False)  # every other repeat, along U and V


@dataclass(frozen=True)
class Toon:
    """MToon 1.0's parameters."""

    shade: Rgb = (0.0, 0.0, 0.0)
    shift: float = 0.0
    toony: float = 0.9
    matcap: Rgb = (1.0, 1.0, 1.0)
    rim: Rgb = (0.0, 0.0, 0.0)
    rim_power: float = 5.0
    rim_lift: float = 0.0
    outline: Rgb = (0.0, 0.0, 0.0)
    outline_tint: float = 0.0  # how much of the surface's own colour it takes
    outline_width: float = 0.0  # in the mesh's units or, `on_screen`, in picture heights
    on_screen: bool = False


@dataclass(frozen=True)
class Material:
    shading: Shading = Shading.LIT
    colour: Rgba = (1.0, 1.0, 1.0, 1.0)
    textures: dict[Slot, Texture] = field(default_factory=dict)
    roughness: float = 1.0
    emissive: Rgb = (0.0, 0.0, 0.0)
    alpha: Alpha = Alpha.OPAQUE
    cutoff: float = 0.5
    writes_depth: bool = True
    solid_where_opaque: bool = False  # exporters blend whole bodies for the sake of their lashes
    double_sided: bool = False
    uv_scale: tuple[float, float] = (1.0, 1.0)
    uv_turn: float = 0.0  # radians, as in KHR_texture_transform
    uv_offset: tuple[float, float] = (0.0, 0.0)
    uv_drift: tuple[float, float, float] = (0.0, 0.0, 0.0)  # U, V and radians, each second
    toon: Toon = Toon()
    role: str = ""  # skin, hair or eyes, if a user may colour it
    tone: Rgb = (1.0, 1.0, 1.0)  # the colour of that skin, hair or iris as it stands
