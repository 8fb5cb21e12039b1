"""`puppet track`, for one video or for many."""

import glob
import os
import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing
from pathlib import Path

import puppet
from puppet.api.progress import progress_bar
from puppet.cli.saving import Saving, given
from puppet.errors import PuppetError
from puppet.formats.frame_names import escape_name

NAME = "{name}"


def track(arguments: Namespace) -> None:
    videos = list(dict.fromkeys(path for given in arguments.videos for path in _matches(given)))
    outputs = {video: [_output(out, video) for out in arguments.outputs] for video in videos}
    every = [path for paths in outputs.values() for path in paths]
    if len(videos) > 1:
        _check_names(arguments.outputs, every)
    saving = Saving(arguments, *videos, outputs=every)
    options = given(arguments, "tracker", "profile", "points", "faces", "drive")
    if len(videos) == 1:
        from puppet.api.tracking import track_file

        saving.save(puppet.Clip.of(track_file(videos[0], **options, progress=True)), every)
        return
    failures = {}
    with (
        closing(puppet.track_each(videos, **options)) as results,
        progress_bar("Tracking", len(videos), True) as bar,
    ):
        for video, result in results:
            bar.clear()
            try:
                if isinstance(result, PuppetError):
                    raise result
                saving.save(result, outputs[video])
            except PuppetError as error:
                failures[video] = str(error) if str(video) in str(error) else f"{video}: {error}"
            bar.update()
    if failures:
        sys.stdout.flush()
        listed = "; ".join(failures[video] for video in videos if video in failures)
        raise PuppetError(f"{len(failures)} of {len(videos)} videos failed. {listed}")


def _matches(name: Path) -> list[Path]:
    """Windows's shells leave wildcards to the program."""
    if os.path.lexists(name) or not {"*", "?"} & {*str(name)}:
        return [name]
    return sorted(map(Path, glob.glob(str(name).replace("[", "[[]")))) or [name]  # noqa: PTH207


def _output(pattern: Path, video: Path) -> Path:
    if pattern.is_dir():
        return pattern / f"{video.stem}.json"
    stem = escape_name(video.stem) if pattern.suffix.lower() == ".png" else video.stem
    return Path(str(pattern.parent).replace(NAME, video.stem), pattern.name.replace(NAME, stem))


def _check_names(patterns: list[Path], outputs: list[Path]) -> None:
    if fixed := [path for path in patterns if NAME not in str(path) and not path.is_dir()]:
        raise PuppetError(
            f"{fixed[0]}: with several videos, give a folder that exists, or a name with {NAME}"
            f' in it, as in -o "{NAME}-avatar.mp4"'
        )
    # Many disks ignore letter case.
    name, count = Counter(str(path).casefold() for path in outputs).most_common(1)[0]
    if count > 1:
        clash = next(path for path in outputs if str(path).casefold() == name)
        raise PuppetError(f"{clash}: {count} videos would be written to this name. Rename one")
