"""Rendering a clip: the engine's loop on a stepped clock, with files as its target."""

import warnings
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from puppet.api.progress import Progress, progress_bar
from puppet.api.scene import Scene
from puppet.avatar import pose_figure
from puppet.engine import ClipFeed, World, posed_bodies, run, spawn_puppet, stepped_clock
from puppet.engine.mixer import mix
from puppet.errors import PuppetError
from puppet.formats.frame_names import is_sequence
from puppet.formats.png import png_writer
from puppet.mpeg4 import ClipData, frame_at, frame_count, frame_rate, with_both_contours
from puppet.mpeg4.lips import lip_gaps
from puppet.render import Stage, offscreen_stage

_SAMPLES = 6


def check_filming(scene: Scene) -> None:
    """Raise now if this avatar, background or machine cannot give a picture."""
    with offscreen_stage(replace(scene.view, size=(1, 1))):
        pass
    scene.rigs(1 + len(scene.look.partners))


def film(
    clip: ClipData, outputs: Sequence[Path], scene: Scene, progress: Progress, overwrite: bool
) -> dict[Path, PuppetError]:
    """Render once for all `outputs`, and return the error of each one that failed."""
    failures: dict[Path, PuppetError] = {}
    try:
        _render(clip, outputs, scene, progress, overwrite, failures)
    except PuppetError as error:
        return dict.fromkeys(outputs, error) | failures
    return failures


def _render(
    clip: ClipData,
    outputs: Sequence[Path],
    scene: Scene,
    progress: Progress,
    overwrite: bool,
    failures: dict[Path, PuppetError],
) -> None:
    rate = scene.look.rate or frame_rate(clip)
    if all(path.suffix.lower() == ".png" and not is_sequence(path) for path in outputs):
        frames = 1
        clock: Iterable[float] = [float(clip.t[-1] - clip.t[0])]
    else:
        frames = frame_count(clip, rate)
        clock = stepped_clock(rate, frames)

    world = World()
    for face, rig in zip((clip, *clip.others), scene.rigs(1 + len(clip.others)), strict=True):
        spawn_puppet(world, ClipFeed(face, start=0.0), clip.weights, rig, scene.view.mirror)

    def consume_frames(path: Path) -> Generator[None, NDArray[np.uint8] | None]:
        """Write each frame that is sent, until None. A failure ends only this output."""
        try:
            with _writer(path, clip, scene, rate, frames, stage, overwrite) as write:
                while (picture := (yield)) is not None:
                    write(picture)
        except PuppetError as error:
            failures[path] = error
        while True:
            yield

    with ExitStack() as held:
        stage = held.enter_context(offscreen_stage(scene.view))
        consumers = [held.enter_context(closing(consume_frames(path))) for path in outputs]
        for consumer in consumers:
            next(consumer)
        scene.tell_lacks()
        bar = held.enter_context(progress_bar("Rendering", frames, progress))

        def draw(world: World) -> bool:
            stage.draw(posed_bodies(world))
            picture = stage.read()
            for consumer in consumers:
                consumer.send(picture)
            bar.update()
            return len(failures) < len(outputs)

        run(world, clock, draw)
        for consumer in consumers:
            consumer.send(None)


def _writer(
    path: Path,
    clip: ClipData,
    scene: Scene,
    rate: Fraction,
    frames: int,
    stage: Stage,
    overwrite: bool,
) -> AbstractContextManager[Callable[[NDArray[np.uint8]], None]]:
    if path.suffix.lower() == ".png":
        return png_writer(path, overwrite)
    if path.suffix.lower() == ".gif":
        from puppet.formats.gif import gif_writer

        return gif_writer(path, rate, _samples(clip, scene, stage), overwrite)
    from puppet.formats.sound import check_sound, read_sound
    from puppet.formats.video import video_writer

    sound, problem = None, clip.audio_reference and clip.audio_reference.problem
    if clip.sound:
        try:
            check_sound(clip.sound)
            sound = read_sound(clip.sound, clip.sound_start + clip.t[0], float(frames / rate))
        except PuppetError as error:
            problem = str(error)
    if problem:
        warnings.warn(f"{path} will be silent. {problem}", stacklevel=1)
    return video_writer(path, scene.look.size, rate, sound, scene.opaque, overwrite)


def _samples(clip: ClipData, scene: Scene, stage: Stage) -> list[NDArray[np.uint8]]:
    """Return a few pictures with all of a clip's colours, down to the inside of its mouth."""
    faces, pictures = (clip, *clip.others), []
    widest = clip.t[lip_gaps(with_both_contours(clip).values)[:, 0].argmax()]
    for seconds in (widest, *np.linspace(clip.t[0], clip.t[-1], _SAMPLES)):
        poses = (mix(frame_at(face, seconds), clip.weights) for face in faces)
        stage.draw([*map(pose_figure, scene.rigs(len(faces)), poses, strict=True)])
        pictures.append(stage.read())
    return pictures
