"""Video files and photos, upright, in square pixels and on their own timestamps."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from puppet.errors import PuppetError
from puppet.formats.damage import DamageLog
from puppet.formats.media import (
    decode_stream,
    find_audio_stream,
    find_video_stream,
    is_still_image,
    open_media,
)
from puppet.mpeg4 import DEFAULT_RATE
from puppet.vision.shape import Image
from puppet.vision.sources.picture import Picture

MAX_PIXELS = 2**27
_MAX_PHOTO_SIDE = 2**16
_MOTION_JPEG_SUFFIXES = (".mjpeg", ".mjpg")  # FFmpeg reports these as a pipe of photos


class VideoFile:
    """Checks the file when made. Each iteration reads it from the start."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with open_media(path) as container:
            aspect = self._video_stream(container).sample_aspect_ratio
            self._widening = float(aspect) if aspect and 1 / 4 <= aspect <= 4 else 1.0
            # Across and down, from stored pixels to square ones.
            self.stretch: tuple[float, ...] = (1.0, 1.0)
            self.has_sound = find_audio_stream(container) is not None
            self.duration = (container.duration or 0) / av.time_base  # zero if unknown
            self._is_photo = (
                is_still_image(container) and path.suffix.lower() not in _MOTION_JPEG_SUFFIXES
            )

    def __iter__(self) -> Iterator[Picture]:
        return self._read_photo() if self._is_photo else self._read_video()

    def _read_photo(self) -> Iterator[Picture]:
        from puppet.formats.picture import read_picture

        rgba = np.asarray(read_picture(self.path, _MAX_PHOTO_SIDE, _MAX_PHOTO_SIDE))
        yield Picture(_composite_on_grey(rgba), 0.0)

    def _read_video(self) -> Iterator[Picture]:
        with open_media(self.path) as container:
            stream = self._video_stream(container)
            step = float(1 / (stream.average_rate or stream.guessed_rate or DEFAULT_RATE))
            converter, matrix, seconds = VideoReformatter(), None, None
            log = DamageLog(self.path, container, step)
            for frame in decode_stream(container, stream, log):
                # MPEG-1 leaves some frames unstamped, and joined files can step back in time.
                stamp = frame.time if frame.pts is not None else None
                if seconds is None or (stamp is not None and stamp > seconds):
                    seconds = stamp or 0.0
                else:
                    seconds += step
                matrix = matrix or _display_matrix(frame)
                width = max(round(frame.width * self._widening), 1)
                self.stretch = (width / frame.width, 1.0)[:: -1 if _sideways(matrix) else 1]
                yield Picture(_upright(_shown(frame, width, converter), matrix), seconds)
        log.check_video()

    def _video_stream(self, container: InputContainer) -> av.VideoStream:
        if (stream := find_video_stream(container)) is None:
            holds = "only sound" if container.streams.audio else "no video or photo"
            raise PuppetError(f"{self.path}: the file holds {holds}")
        if stream.cctx is None:
            raise PuppetError(f"{self.path}: its video is in a format that cannot be decoded")
        if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
            raise PuppetError(
                f"{self.path}: its pictures are larger than {MAX_PIXELS >> 20} megapixels"
            )
        stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
        stream.cctx.thread_type = "AUTO"
        return stream


def _shown(frame: av.VideoFrame, width: int, converter: VideoReformatter) -> Image:
    if not any(part.is_alpha for part in frame.format.components):
        return cast(Image, converter.reformat(frame, width, format="rgb24", threads=1).to_ndarray())
    rgba = converter.reformat(frame, width, format="rgba", threads=1).to_ndarray()
    return _composite_on_grey(cast(Image, rgba))


def _composite_on_grey(rgba: Image) -> Image:
    """A cut-out may still hold the colours of what was cut away."""
    if rgba[..., 3].min() == 255:
        return cast(Image, cv2.cvtColor(rgba, cv2.COLOR_RGBA2RGB))
    premultiplied = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)
    return cast(Image, premultiplied[..., :3] + (255 - premultiplied[..., 3:]) // 2)


def _display_matrix(frame: av.VideoFrame) -> list[int]:
    """Return a, b, c, d such that the stored pixel (x, y) is shown at (ax + cy, bx + dy)."""
    stored = frame.side_data.get("DISPLAYMATRIX")
    return np.frombuffer(bytes(stored), np.int32)[[0, 1, 3, 4]].tolist() if stored else [1, 0, 0, 1]


def _sideways(matrix: list[int]) -> bool:
    return abs(matrix[1]) > abs(matrix[0])


def _upright(rgb: Image, matrix: list[int]) -> Image:
    across, down_from_x, across_from_y, down = matrix
    if _sideways(matrix):
        rgb, across, down = cast(Image, cv2.transpose(rgb)), across_from_y, down_from_x
    if across < 0 or down < 0:
        rgb = cast(Image, cv2.flip(rgb, -1 if across < 0 and down < 0 else int(across < 0)))
    return np.ascontiguousarray(rgb)
