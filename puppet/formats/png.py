"""PNG images: the last frame, or every frame where the name has a frame number field."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from puppet.formats.file_kinds import (
    PNG_CHECKSUM_KEY,
    PNG_SOFTWARE_KEY,
    SOFTWARE,
    FileKind,
    compute_pixel_checksum,
    identify_file,
)
from puppet.formats.frame_names import find_existing_frames, format_frame_path, is_sequence
from puppet.formats.outputs import OutputBatch


@contextmanager
def png_writer(
    pattern: Path, overwrite: bool = False
) -> Iterator[Callable[[NDArray[np.uint8]], None]]:
    """Yield a function that takes each premultiplied RGBA image in turn."""
    frame_count, last_frame = 0, None
    with OutputBatch(pattern, FileKind.EXPORT, overwrite).commit_on_success() as batch:

        def add_frame(rgba: NDArray[np.uint8]) -> None:
            nonlocal frame_count, last_frame
            frame_count += 1
            if is_sequence(pattern):
                _save_frame(rgba, batch.add_file(format_frame_path(pattern, frame_count)))
            else:
                last_frame = rgba

        yield add_frame
        if last_frame is not None:
            _save_frame(last_frame, batch.add_file(format_frame_path(pattern)))
    if is_sequence(pattern):
        _remove_stale_frames(pattern, frame_count)


def save_png(image: Image.Image, path: Path, editable: bool = False) -> None:
    """An `editable` image gets a checksum, so that it is never replaced once it is painted on."""
    info = PngInfo()
    info.add_text(PNG_SOFTWARE_KEY, SOFTWARE)
    if editable:
        info.add_text(PNG_CHECKSUM_KEY, compute_pixel_checksum(image))
    image.save(path, "PNG", compress_level=2, pnginfo=info)


def _remove_stale_frames(pattern: Path, frame_count: int) -> None:
    """An editor would import the rest of an earlier, longer render as part of this one."""
    stale_paths = [
        path
        for number, path in find_existing_frames(pattern).items()
        if number > frame_count and identify_file(path) == FileKind.EXPORT
    ]
    for path in stale_paths:
        path.unlink()
    if stale_paths:
        warnings.warn(
            f"{stale_paths[0]} and any after it were from an earlier render, and are removed",
            stacklevel=1,
        )


def straight(rgba: NDArray[np.uint8]) -> Image.Image:
    """Divide the alpha out of a premultiplied picture, which keeps its edges from going dark."""
    return Image.frombytes("RGBa", rgba.shape[1::-1], rgba.tobytes()).convert("RGBA")


def _save_frame(rgba: NDArray[np.uint8], path: Path) -> None:
    picture = Image.fromarray(rgba).convert("RGB") if rgba[..., 3].min() == 255 else straight(rgba)
    save_png(picture, path)
