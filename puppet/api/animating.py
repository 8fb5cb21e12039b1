"""A clip as an animation for 3D programs. The engine's loop poses it, as it does for a video."""

from pathlib import Path

from puppet.api.scene import Scene
from puppet.avatar.gltf.animated import animated_glb
from puppet.avatar.gltf.vrma import vrm_animation
from puppet.engine import ClipFeed, Pose, World, run, spawn_puppet, stepped_clock
from puppet.mpeg4 import ClipData, Take, frame_count, frame_rate


def write_glb(clip: ClipData, scene: Scene, path: Path) -> None:
    path.write_bytes(animated_glb(scene.rig, _posed(clip, scene)))
    scene.tell_lacks()


def write_vrma(clip: ClipData, scene: Scene, path: Path) -> None:
    path.write_bytes(vrm_animation(_posed(clip, scene)))


def _posed(clip: ClipData, scene: Scene) -> ClipData:
    rate, world, take = scene.look.rate or frame_rate(clip), World(), Take()
    puppet = spawn_puppet(world, ClipFeed(clip, start=0.0), clip.weights, None)

    def keep(world: World) -> bool:
        take.add(world.now, world.get(puppet, Pose).frame)
        return True

    run(world, stepped_clock(rate, frame_count(clip, rate)), keep)
    return take.clip()
