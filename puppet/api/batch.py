"""Tracking several videos at once, each in a process."""

import warnings
from collections.abc import Generator, Iterable
from concurrent.futures import as_completed
from contextlib import closing
from pathlib import Path
from typing import Any

from puppet.api.clip import Clip
from puppet.api.driving import settled_drive
from puppet.api.look import FilePath
from puppet.api.tracking import track_file
from puppet.errors import PuppetError
from puppet.formats.clip_audio import copy_source_audio
from puppet.mpeg4 import ClipData
from puppet.vision.tracker import check_faces, given_profile, usable_method
from puppet.worker import Pool

_TIMEOUT_S = 24 * 3600.0


def track_each(
    videos: Iterable[FilePath], *, tracker: str = "neural", **options: Any
) -> Generator[tuple[Path, Clip | PuppetError]]:
    """Yield each video as it is finished, with its clip or else why it has none.

    It takes the options of `track`, and uses every core.
    """
    check_faces(options.get("faces", 1), options.get("profile"))
    given_profile(options.get("profile"))
    settled_drive(options.get("drive", 0))
    options["tracker"] = usable_method(tracker)  # so that a model is fetched, or missed, only once
    paths = [*map(Path, videos)]
    with closing(Pool("the tracker", len(paths))) as pool:
        jobs = {pool.submit(_TIMEOUT_S, _tracked, path, options): path for path in paths}
        for job in as_completed(jobs):
            video = jobs.pop(job)
            try:
                clip, remarks = job.result()
                clip = copy_source_audio(clip)
            except PuppetError as error:
                named = str(error).startswith(str(video))
                yield video, error if named else PuppetError(f"{video}: {error}")
                continue
            for remark in remarks:
                warnings.warn(remark, stacklevel=1)
            yield video, Clip.of(clip)


def _tracked(video: Path, options: dict[str, Any]) -> tuple[ClipData, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        clip = track_file(video, **options)
    return clip, [str(each.message) for each in caught if each.category is UserWarning]
