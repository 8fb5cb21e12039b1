"""What runs in an export's process."""

import io
import os
import pickle
import shutil
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, cast

from puppet.errors import PuppetError

if TYPE_CHECKING:
    from puppet.api.scene import Scene
    from puppet.mpeg4 import ClipData

ORDER, PROGRESS, CANCEL, REPORT, ALONE = "order", "progress", "cancel", "report", "alone"


def save_clip(path: Path, clip: ClipData, scene: Scene, progress: TextIO) -> None:
    from puppet.api.export import export

    export(clip, [path], scene, progress)


def save_script(
    path: Path,
    text: str,
    options: dict[str, Any],
    weights: dict[str, float],
    scene: Scene,
    progress: TextIO,
) -> None:
    from puppet.api.speaking import say

    save_clip(
        path,
        replace(say(text, **options, progress=progress).data, weights=weights),
        scene,
        progress,
    )


def save_lipsync(path: Path, sound: Path, progress: TextIO) -> None:
    from puppet.api.speaking import lipsync

    lipsync(sound, progress=progress).save(path)


class _Progress(io.TextIOBase):
    def __init__(self, folder: Path) -> None:
        self._folder, self._cancelled = folder, False

    def write(self, text: str) -> int:
        if text.strip():
            (self._folder / PROGRESS).write_text(text.strip())
        if not self._cancelled and (self._folder / CANCEL).exists():
            self._cancelled = True
            raise KeyboardInterrupt  # which removes the drafts, as Ctrl-C does
        return len(text)


def _run(folder: Path) -> int:
    if hasattr(os, "nice"):
        os.nice(10)  # the studio, and a game beside it, come first
    failure = ""
    with warnings.catch_warnings(record=True) as caught:
        try:
            work, arguments = pickle.loads((folder / ORDER).read_bytes())
            work(*arguments, cast(TextIO, _Progress(folder)))
        except (PuppetError, KeyboardInterrupt) as error:
            failure = str(error) or "Cancelled."
    remarks = " ".join(str(w.message) for w in caught if w.category is UserWarning)
    (folder / REPORT).write_text(failure or remarks, "utf-8", errors="replace")
    if (folder / ALONE).exists():
        shutil.rmtree(folder, ignore_errors=True)
    return int(bool(failure))


if __name__ == "__main__":
    raise SystemExit(_run(Path(sys.argv[1])))
