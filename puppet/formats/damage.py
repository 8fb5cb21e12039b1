"""Measuring how much of a media file is missing, since FFmpeg decodes past damage in silence."""

import warnings
from bisect import bisect_left
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer

from puppet.errors import PuppetError
from puppet.formats.files import blamed_on

_DURATION_TOLERANCE_S = 0.5
_DURATION_TOLERANCE_FRACTION = 0.02
_MIN_LOST_FRAMES = 3  # fewer are interpolated unnoticed
_MAX_LOST_FRACTION = 0.02
_MAX_UNREAD_FRACTION = 0.1  # of the bytes of a stream that declares no duration
_MIN_UNREAD_BYTES = 2**15
_ERROR_RADIUS_S = 0.5  # a gap this near to an error is lost data, and not a variable frame rate
_TRANSPORT_PACKET_SIZES = (188, 192, 204)
_GIF_TAIL_BYTES = 256
_MATROSKA_PARENT_IDS = (0x18538067, 0x1F43B675)  # Segment and Cluster


def is_cut_short(reached_s: float, declared_s: float) -> bool:
    """A whole file may end a little before the duration that it declares."""
    return reached_s < declared_s * (1 - _DURATION_TOLERANCE_FRACTION) - _DURATION_TOLERANCE_S


class DamageLog:
    """The errors met while decoding one stream, whose frames are normally `frame_s` apart."""

    def __init__(self, path: Path, container: InputContainer, frame_s: float) -> None:
        self.is_last_packet_corrupt = False
        self._path, self._frame_s, self._format = path, frame_s, container.format.name
        self._declared_s = (container.duration or 0) / av.time_base
        self._start_s = (container.start_time or 0) / av.time_base
        self._frame_count = self._undecodable_count = self._end_offset = 0
        self._packet_end_s, self._frame_time_s = 0.0, self._start_s
        self._error_times_s: list[float] = []
        self._gaps_s: list[tuple[float, float]] = []
        with blamed_on(path), path.open("rb") as file:
            self._size = path.stat().st_size
            self._invalid_offset = (
                _find_invalid_element(file, self._size) if "matroska" in self._format else None
            )

    def add_packet(self, packet: av.Packet[Any]) -> None:
        if not packet.size:
            return
        self.is_last_packet_corrupt = packet.is_corrupt
        if packet.pts is not None and packet.time_base:
            end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
            self._packet_end_s = max(self._packet_end_s, end_s)
        offset = packet.pos or 0
        if packet.is_corrupt or self._end_offset <= (self._invalid_offset or -1) < offset:
            self._error_times_s.append(self._packet_end_s)
        self._end_offset = max(self._end_offset, offset + packet.size)

    def add_undecodable_packet(self) -> None:
        # A captured stream may start between keyframes, and is whole from the first one.
        if self._frame_count or not self._format.startswith("mpeg"):
            self._undecodable_count += 1
            self._error_times_s.append(self._frame_time_s)

    def add_frame(self, frame: av.VideoFrame | av.AudioFrame) -> None:
        time_s = self._frame_time_s + self._frame_s if frame.time is None else frame.time
        if isinstance(frame, av.AudioFrame):
            self._frame_s = frame.samples / frame.rate
        if self._frame_count and time_s - self._frame_time_s > 1.5 * self._frame_s:
            self._gaps_s.append((self._frame_time_s + self._frame_s, time_s))
        if frame.is_corrupt:
            self._error_times_s.append(time_s)
        self._frame_count, self._frame_time_s = self._frame_count + 1, time_s

    def check_video(self) -> None:
        """Raise `PuppetError` if frames are missing, and warn of any slighter damage."""
        path, reached_s, lost_s = self._path, self._packet_end_s, self._measure_lost_s()
        if not self._frame_count:
            raise PuppetError(f"{path}: no picture could be decoded: it is cut off or damaged")
        if lost_s > _MAX_LOST_FRACTION * (self._frame_count * self._frame_s + lost_s):
            raise PuppetError(f"{path}: the file is damaged: {self._describe_loss(lost_s)}")
        is_short = is_cut_short(reached_s, self._declared_s)
        if is_short or self.is_last_packet_corrupt or self._has_unread_tail():
            extent = f"{reached_s:.1f}" + (f" of {self._declared_s:.1f}" if is_short else "")
            raise PuppetError(f"{path}: the file is cut off or damaged after {extent} seconds")
        if self._ends_within_packet():
            message = f"the file is cut off after {reached_s - self._start_s:.1f} seconds"
        elif self._error_times_s:
            first_s = min(self._error_times_s) - self._start_s
            message = f"the file is damaged or cut off at {first_s:.1f} seconds"
        else:
            return
        warnings.warn(f"{path}: {message}. Every frame that decodes is used", stacklevel=1)

    def check_audio(self) -> None:
        """Warn of missing audio, which is read as silence."""
        if lost_s := self._measure_lost_s():
            message = f"{self._path}: its sound is damaged: {self._describe_loss(lost_s)}"
            warnings.warn(message, stacklevel=1)

    def _measure_lost_s(self) -> float:
        errors_s = sorted(self._error_times_s)
        gaps_s = sum(
            end - start
            for start, end in self._gaps_s
            if bisect_left(errors_s, start - _ERROR_RADIUS_S)
            < bisect_left(errors_s, end + _ERROR_RADIUS_S)
        )
        lost_s = max(gaps_s, self._undecodable_count * self._frame_s)
        return lost_s if lost_s > (_MIN_LOST_FRAMES - 0.5) * self._frame_s else 0.0

    def _describe_loss(self, lost_s: float) -> str:
        first_s = min(self._error_times_s) - self._start_s
        return f"{lost_s:.1f} seconds cannot be decoded, from about {max(first_s, 0):.1f} seconds"

    def _has_unread_tail(self) -> bool:
        max_unread = max(_MAX_UNREAD_FRACTION * self._size, _MIN_UNREAD_BYTES)
        is_stream = self._format in ("mpeg", "mpegts") or self._invalid_offset is not None
        if not is_stream or self._size - self._end_offset <= max_unread:
            return False
        # One large frame, cut short, can also be a tenth of the file.
        with blamed_on(self._path), self._path.open("rb") as file:
            file.seek(self._size - _MIN_UNREAD_BYTES)
            return not any(file.read())

    def _ends_within_packet(self) -> bool:
        if self._format == "mpegts":
            return all(self._size % size for size in _TRANSPORT_PACKET_SIZES)
        if self._format == "gif":
            with blamed_on(self._path), self._path.open("rb") as file:
                file.seek(max(self._size - _GIF_TAIL_BYTES, 0))
                return not file.read().rstrip(b"\0").endswith(b"\0;")  # its trailer
        return self._invalid_offset is not None and not self._error_times_s


def _find_invalid_element(file: BinaryIO, file_size: int) -> int | None:
    """Return the offset of the first Matroska element that is malformed or passes the end."""
    while (offset := file.tell()) < file_size:
        identifier, size_field = _read_variable_integer(file), _read_variable_integer(file)
        if not (0 < len(identifier) <= 4 and size_field):
            return offset
        if int.from_bytes(identifier) not in _MATROSKA_PARENT_IDS:
            size = int.from_bytes(size_field) - (1 << 7 * len(size_field))
            if file.tell() + size > file_size:
                return offset
            file.seek(size, 1)
    return None


def _read_variable_integer(file: BinaryIO) -> bytes:
    """Return its bytes, or none if it is invalid. Its leading zero bits give its length."""
    first = file.read(1)
    length = 9 - int.from_bytes(first).bit_length()
    content = first + file.read(length - 1)
    return content if len(content) == length <= 8 else b""
