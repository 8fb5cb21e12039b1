"""The one reader of video and audio files: opening them, choosing streams and decoding."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition, Stream

from puppet.errors import PuppetError
from puppet.formats.damage import DamageLog
from puppet.formats.files import blamed_on, check_input

_STILL_BRANDS = ("heic", "heix", "heim", "heis", "mif1", "avif")


@contextmanager
def open_media(path: Path, kind: str = "a video or photo") -> Iterator[InputContainer]:
    check_input(path)
    with blamed_on(path):
        file = path.open("rb")
    with file:
        try:
            # Given a name, FFmpeg would read `:` as a protocol and `%` as a pattern. The
            # whitelist stops a playlist from opening other files or addresses.
            container = av.open(file, "r", options={"protocol_whitelist": "none"})
        except (av.FFmpegError, OSError) as error:
            raise PuppetError(
                f"{path}: cannot be read: it is cut off, damaged, or not {kind}"
            ) from error
        with container:
            yield container


@contextmanager
def open_output_container(
    path: Path, format_name: str, options: dict[str, str] | None = None
) -> Iterator[OutputContainer]:
    """Raise `OSError` for any failure of the encoder or the disk."""
    # The prefix stops FFmpeg from reading a colon in the name as a protocol.
    container = av.open(f"file:{path}", "w", format_name, options=options)
    try:
        yield container
        container.close()
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error
    finally:
        with suppress(av.FFmpegError):  # a failure that matters has been raised
            container.close()


def find_audio_stream(container: InputContainer) -> av.AudioStream | None:
    return _select_default([stream for stream in container.streams.audio if stream.cctx])


def find_video_stream(container: InputContainer) -> av.VideoStream | None:
    """Cover art is not video, and nor is a text file, which FFmpeg would draw as a terminal."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    return None if container.format.name == "tty" else _select_default(streams)


def is_still_image(container: InputContainer) -> bool:
    name = container.format.name
    return (
        name == "image2"
        or name.endswith("_pipe")
        or container.metadata.get("major_brand") in _STILL_BRANDS
    )


def decode_stream(container: InputContainer, stream: Stream, log: DamageLog) -> Iterator[Any]:
    """Yield every frame that decodes, as a player would, and record the rest in `log`."""
    try:
        for packet in container.demux():
            log.add_packet(packet)
            if packet.stream is not stream:
                continue
            try:
                frames = stream.decode(packet)
            except av.InvalidDataError:
                log.add_undecodable_packet()
                continue
            for frame in frames:
                log.add_frame(frame)
                yield frame
    except av.FFmpegError, OSError:
        log.is_last_packet_corrupt = True


def _select_default[StreamType: Stream](streams: Sequence[StreamType]) -> StreamType | None:
    """Return the stream that players choose: the one flagged as default, or else the first."""
    return min(streams, key=lambda s: not s.disposition & Disposition.default, default=None)
