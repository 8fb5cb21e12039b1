"""Loading and drawing each avatar."""

import time
from fractions import Fraction
from pathlib import Path

import numpy as np

from puppet.api.look import Look
from puppet.api.scene import Scene
from puppet.engine import (
    ClipFeed,
    World,
    posed_bodies,
    run,
    spawn_puppet,
    stepped_clock,
)
from puppet.render import offscreen_stage
from puppet.resources import HEAD_NAMES
from puppet.studio.demo import demo_clip


def time_avatar(avatar: str) -> None:
    """A frame is posed, drawn at 1280x720 with smooth edges, and read back."""
    start = time.perf_counter()
    scene, stamps = Scene(Look(avatar)), []
    world = World()
    spawn_puppet(world, ClipFeed(demo_clip()), {}, scene.rig)
    loaded = time.perf_counter() - start
    with offscreen_stage(scene.view) as stage:

        def show(world: World) -> bool:
            stage.draw(posed_bodies(world))
            stage.read()
            stamps.append(time.perf_counter())
            return True

        run(world, stepped_clock(Fraction(15), 240), show)
    median, slow = 1000 * np.percentile(np.diff(stamps), [50, 95])
    print(f"{Path(avatar).name:32}{loaded:5.2f} s to load, ", end="")
    print(f"{median:4.1f} ms a frame, 95% under {slow:4.1f}")


def main(shared: Path) -> None:
    others = ("godette.vrm", "brunette-t.glb", "valid_hispanic_f_2_casual.glb")
    for avatar in (*HEAD_NAMES, *(str(shared / "data/avatars" / name) for name in others)):
        time_avatar(avatar)
