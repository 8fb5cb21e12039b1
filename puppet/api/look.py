"""The options that say how a puppet is pictured, checked before any work starts."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from puppet.errors import PuppetError
from puppet.resources import HEAD_NAMES

FilePath = str | os.PathLike[str]
MIN_SIDE, MAX_SIDE = 16, 4096
MAX_FPS = 240
STYLES = ("soft", "toon", "wireframe")
DEFAULT_BACKGROUND = "#2b3342"


def cast_of(named: Sequence[FilePath], faces: int) -> list[FilePath]:
    taken = {str(name).strip().lower() for name in named}
    return [*named, *(name for name in HEAD_NAMES if name not in taken)][:faces]


@dataclass(frozen=True)
class Look:
    avatar: FilePath | None = None
    size: tuple[int, int] = (1280, 720)
    fps: float | Fraction | None = None  # the clip's own, if None
    mirror: bool = False
    background: FilePath = DEFAULT_BACKGROUND
    style: str = STYLES[0]
    skin: FilePath | None = None
    hair: str | None = None
    eyes: str | None = None
    partners: Sequence[FilePath] = ()  # the avatars of a clip's other faces

    def __post_init__(self) -> None:
        if not all(MIN_SIDE <= side <= MAX_SIDE for side in self.size):
            width, height = self.size
            raise PuppetError(
                f"size {width}x{height}: each side must be from {MIN_SIDE} to {MAX_SIDE} pixels"
            )
        if self.fps is not None and not 1 <= self.fps <= MAX_FPS:
            raise PuppetError(f"fps {float(self.fps):g}: it must be from 1 to {MAX_FPS}")
        if self.style.lower() not in STYLES:
            raise PuppetError(f"{self.style}: no such style. Choose from: {', '.join(STYLES)}")

    @property
    def rate(self) -> Fraction | None:
        if self.fps is None:
            return None
        # 29.97 is how people write 30000/1001.
        ntsc = Fraction(math.ceil(self.fps) * 1000, 1001)
        near = abs(float(ntsc) - float(self.fps)) < 0.005 and self.fps % 1
        return ntsc if near else Fraction(self.fps).limit_denominator(1001)

    @property
    def files(self) -> list[Path]:
        """Those that it may read, and that no output may replace."""
        return [
            Path(name) for name in (self.avatar, self.background, self.skin, *self.partners) if name
        ]
