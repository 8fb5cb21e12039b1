"""What makes one head differ from another."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Build:
    targets: dict[str, float] = field(default_factory=dict)  # MakeHuman's shape targets
    # Sizes, against life.
    eyes: float = 1.0
    nose: float = 1.0
    lower_face: float = 1.0
    width: float = 1.0
    jaw: float = 1.0
    neck: float = 1.0
    flat_ears: bool = False  # under hair that covers them
    smile: float = 0.0  # how much of one the resting face has
    softening: int = 20  # passes that smooth away the bones of cheek and brow


@dataclass(frozen=True)
class Character:
    name: str
    build: Build
    skin: str
    blush: str
    lips: str
    iris: str
    hair: str
    hairstyle: str
    top: str  # the style of their clothes
    cloth: tuple[str, str]
    shoulders: float = 1.0
    iris_size: float = 0.245  # its radius, in widths of the eye
    # In millimetres: along the brow, above MakeHuman's brow, and beyond the eye's corners.
    brow_line: tuple[float, float, float, float] = (-3.6, -0.8, -0.6, -6.5)
    brow_ends: tuple[float, float] = (-3, 7)
    brows: float = 1.0  # their thickness
    brow_shade: float = 1.0  # their lightness, against the hair
    lashes: float = 1.0  # their length
    make_up: float = 0.0
    wrinkles: float = 1.0  # how deeply raised brows line the forehead
    lines: float = 0.0  # of age
    freckles: int = 0
    extras: tuple[str, ...] = ()
