"""Draw the README's animated picture of the built-in heads.

python -m tools.showcase docs/heads.webp
"""

import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image

from puppet.avatar import load_head
from puppet.engine import ClipFeed, World, posed_bodies, run, spawn_puppet, stepped_clock
from puppet.render import View, offscreen_stage
from puppet.studio.demo import SECONDS, demo_clip
from tools.head.cast import CHARACTERS

_PANEL, _RATE, _FINER = (210, 260), 12, 2
_BACKGROUNDS = ((0.74, 0.70, 0.88), (0.36, 0.56, 0.68), (0.72, 0.83, 0.70), (0.62, 0.84, 0.90))
_STARTS_S = (13.2, 15.0, 2.9, 6.9)  # each begins at another moment of the one performance


def film(name: str, background: tuple[float, float, float], start_s: float) -> list[np.ndarray]:
    world, pictures = World(), []
    spawn_puppet(world, ClipFeed(demo_clip(), True, -start_s), {}, load_head(name))
    size = (_PANEL[0] * _FINER, _PANEL[1] * _FINER)
    with offscreen_stage(View(size, (*background, 1), samples=4)) as stage:

        def keep(world: World) -> bool:
            stage.draw(posed_bodies(world))
            pictures.append(np.asarray(Image.fromarray(stage.read()[..., :3]).reduce(_FINER)))
            return True

        run(world, stepped_clock(Fraction(_RATE), round(SECONDS * _RATE)), keep)
    return pictures


def main(output: Path) -> None:
    films = map(
        film, (character.name for character in CHARACTERS), _BACKGROUNDS, _STARTS_S, strict=False
    )
    first, *rest = (Image.fromarray(np.hstack(row)) for row in zip(*films, strict=True))
    first.save(
        output, save_all=True, append_images=rest, duration=1000 // _RATE, loop=0, quality=55
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
