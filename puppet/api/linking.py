"""Playing a clip to a link, and recording from one."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from puppet.api.calibration import apply_profile, mark_uncalibrated
from puppet.api.clip import Clip
from puppet.api.look import FilePath, Look
from puppet.api.scene import Scene
from puppet.engine import ClipFeed, Pose, World, posed_bodies, run, spawn_puppet, wall_clock
from puppet.errors import PuppetError
from puppet.links import Receiver, Sender
from puppet.links.virtual_camera import VirtualCamera, is_camera
from puppet.mpeg4 import DEFAULT_RATE, ClipData, Take, frame_rate, settled_weights, trimmed
from puppet.mpeg4.clip import MAX_SECONDS
from puppet.mpeg4.rest_pose import RestPose

if TYPE_CHECKING:
    from puppet.render import View


def send(clip: Clip, url: str, **look: Any) -> None:
    """Play a clip once, in real time, with its weights and trim.

    The virtual camera takes the options of `Clip.save` that say how a picture looks.
    """
    data = replace(trimmed(clip.data), weights=settled_weights(clip.weights))
    rate = max(frame_rate(data), DEFAULT_RATE)
    if is_camera(url):
        outlet: Sender | VirtualCamera = _show(data, url, Scene(Look(**look)), rate)
    else:
        # VMC poses the receiver's copy of a VRM, so the file tells it where the bones rest.
        rest_pose = Scene(Look(**look)).rig.rest_pose if look.keys() == {"avatar"} else None
        if look and rest_pose is None:
            raise PuppetError(
                f"{url}: this link carries no picture, so it takes no {', '.join(look)}"
                " (only a VRM as avatar)"
            )
        outlet = _send_poses(data, url, rate, rest_pose)
    if not outlet.sent:
        raise PuppetError(f"{url}: nothing could be sent: {outlet.problem}")


def _send_poses(clip: ClipData, url: str, rate: Fraction, rest_pose: RestPose | None) -> Sender:
    world, feed = World(), ClipFeed(clip)
    puppet = spawn_puppet(world, feed, clip.weights, None)
    with closing(Sender(url)) as sender:

        def until_ended(world: World) -> bool:
            sender.send(world.get(puppet, Pose).frame, rest_pose)
            return not feed.ended

        run(world, wall_clock(rate), until_ended)
    return sender


def _show(clip: ClipData, url: str, scene: Scene, rate: Fraction) -> VirtualCamera:
    world, feeds = World(), [ClipFeed(face) for face in (clip, *clip.others)]
    for feed, rig in zip(feeds, scene.rigs(len(feeds)), strict=True):
        spawn_puppet(world, feed, clip.weights, rig, scene.view.mirror)
    rate = scene.look.rate or rate
    with (
        closing(VirtualCamera(url, scene.look.size, float(rate))) as camera,
        shown_on(camera, scene.view) as show,
    ):
        scene.tell_lacks()

        def until_ended(world: World) -> bool:
            show(world)
            return not feeds[0].ended

        run(world, wall_clock(rate), until_ended)
    return camera


@contextmanager
def shown_on(camera: VirtualCamera, view: View) -> Iterator[Callable[[World], None]]:
    from puppet.render import offscreen_stage

    with offscreen_stage(replace(view, size=camera.size)) as stage:

        def show(world: World) -> None:
            stage.draw(posed_bodies(world))
            camera.send(stage.read())

        yield show


def receive(url: str, seconds: float, *, profile: FilePath | None = None) -> Clip:
    """Return all that arrives in so many seconds, calibrated by `profile` if there is one."""
    if not 0 < seconds <= MAX_SECONDS:
        raise PuppetError(f"seconds {seconds:g}: it must be above 0, and at most {MAX_SECONDS}")
    if profile is None:
        return Clip.of(record_link(url, seconds))
    from puppet.vision.profile import load_profile

    person = load_profile(Path(profile))
    return Clip.of(apply_profile(record_link(url, seconds), person))


def record_link(url: str, duration_s: float, start_timeout_s: float = 0.0) -> ClipData:
    """`duration_s` counts from the first frame, or from `start_timeout_s` if none has arrived."""
    take, clock = Take(), wall_clock(DEFAULT_RATE)
    with closing(Receiver(url)) as receiver:
        start_s = next(clock) + start_timeout_s
        for now in clock:
            frames = receiver.poll(now)
            for seconds, frame in frames if receiver.received else ():
                start_s = min(start_s, seconds)
                take.add(seconds, frame)
            if now >= start_s + duration_s:
                break
    if not take:
        raise PuppetError(f"{url}: no frame arrived. {receiver.dropped} packets were dropped")
    return mark_uncalibrated(take.clip())
