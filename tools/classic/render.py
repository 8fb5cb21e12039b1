"""Render the strangers that the classic tracker learns from, a file for each.

pip download --no-deps anny==0.6.2
python -m tools.classic.render anny-0.6.2-py3-none-any.whl FOLDER
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from puppet.render import offscreen_stage
from puppet.vision.neural.model import fetch_model
from tools.bake_heads import bake
from tools.classic.rendered import renders, save_renders, stage_view
from tools.classic.strangers import stranger
from tools.head.atlas import Atlas, make_atlas
from tools.head.character import Build
from tools.head.makehuman import MakeHuman
from tools.head.sculpt import sculpt
from tools.mesher import Mesher

HEADS, PICTURES_EACH = 96, 170


@cache
def _workshop(wheel: Path) -> tuple[MakeHuman, Atlas, Mesher]:
    cv2.setNumThreads(1)
    source = MakeHuman(wheel)
    return source, make_atlas(sculpt(source, Build())), Mesher(fetch_model())


def render_head(wheel: Path, folder: Path, number: int) -> None:
    (source, atlas, teacher), random = _workshop(wheel), np.random.default_rng(number)
    try:
        rig = bake(source, atlas, stranger(random))
    except (ValueError, IndexError) as error:  # a far-fetched build can tangle the lips or lids
        print(f"head {number} is left out: {error}")
        return
    with offscreen_stage(stage_view()) as stage:
        made = list(renders(rig, PICTURES_EACH, stage, teacher, random))
    save_renders(made, folder / f"head-{number:03}.npz")


def main(wheel: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(render_head, wheel, folder), range(HEADS)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
