"""Video with sound: H.264 and AAC in .mp4, or VP9 and Opus in .webm, which can be transparent."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av import AudioStream, VideoStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from numpy.typing import NDArray

from puppet.formats.file_kinds import SOFTWARE, FileKind
from puppet.formats.media import open_output_container
from puppet.formats.outputs import write_atomically
from puppet.formats.png import straight
from puppet.formats.sound import SAMPLE_RATE

_BT709 = 1  # FFmpeg's number for the matrix, the primaries and the transfer curve alike


class _Kind(NamedTuple):
    video: str
    options: dict[str, str]
    sound: str
    container: dict[str, str]


# A drawn head needs little search. These few tools keep the quality at half the time of "veryfast".
_X264 = {
    "preset": "ultrafast",
    "crf": "22",
    "x264-params": "cabac=1:deblock=0,0:8x8dct=1:subme=1:partitions=i8x8,i4x4",
}
_VP9 = {"deadline": "realtime", "cpu-used": "7", "row-mt": "1", "crf": "22", "b": "0"}
_KINDS = {
    "mp4": _Kind("libx264", _X264, "aac", {"movflags": "+faststart"}),
    "webm": _Kind("libvpx-vp9", _VP9, "libopus", {}),
}


@contextmanager
def video_writer(
    path: Path,
    size: tuple[int, int],
    rate: Fraction,
    sound: Iterator[av.AudioFrame] | None,
    opaque: bool,
    overwrite: bool = False,
) -> Iterator[Callable[[NDArray[np.uint8]], None]]:
    """Yield a function that takes each premultiplied RGBA picture in turn."""
    kind = _KINDS[name := path.suffix.lower()[1:]]
    with (
        write_atomically(path, FileKind.EXPORT, overwrite) as temporary_path,
        open_output_container(temporary_path, name, kind.container) as container,
    ):
        container.metadata["encoding_tool"] = SOFTWARE
        writer = _Writer(container, kind, size, rate, sound, opaque)
        yield writer.add
        writer.finish()


class _Writer:
    def __init__(
        self,
        container: OutputContainer,
        kind: _Kind,
        size: tuple[int, int],
        rate: Fraction,
        sound: Iterator[av.AudioFrame] | None,
        opaque: bool,
    ) -> None:
        self._container, self._rate, self._sound = container, rate, sound
        self._video = cast(VideoStream, container.add_stream(kind.video, rate, kind.options))
        self._opaque, self._video.cctx.pix_fmt = opaque, "yuv420p" if opaque else "yuva420p"
        self._video.cctx.width, self._video.cctx.height = size
        self._video.cctx.thread_type = "FRAME"
        codec = self._video.cctx
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = ColorRange.MPEG
        self._audio = sound and cast(
            AudioStream, container.add_stream(kind.sound, SAMPLE_RATE, layout="stereo")
        )
        self._converter, self._pictures, self._sound_until = VideoReformatter(), 0, 0.0

    def add(self, rgba: NDArray[np.uint8]) -> None:
        frame = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(
                rgba if self._opaque else np.array(straight(rgba)), format="rgba"
            ),
            format=self._video.cctx.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )
        frame.pts, frame.time_base = self._pictures, 1 / self._rate
        self._container.mux(self._video.encode(frame))
        self._pictures += 1
        self._add_sound(until=self._pictures / self._rate)

    def finish(self) -> None:
        self._add_sound(until=math.inf)
        self._container.mux(self._video.encode())
        if self._audio:
            self._container.mux(self._audio.encode())

    def _add_sound(self, until: float | Fraction) -> None:
        while self._sound and self._audio and self._sound_until < until:
            if (frame := next(self._sound, None)) is None:
                return
            self._sound_until += frame.samples / SAMPLE_RATE
            self._container.mux(self._audio.encode(frame))
