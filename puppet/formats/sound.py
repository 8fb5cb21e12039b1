"""Reading a stretch of a file's sound, placed by its own timestamps."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import chain, groupby, islice, repeat
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer

from puppet.errors import PuppetError, cause
from puppet.formats.damage import DamageLog
from puppet.formats.media import decode_stream, find_audio_stream, open_media, open_output_container
from puppet.formats.wav import TemporaryAudio, pcm
from puppet.mpeg4 import Floats

SAMPLE_RATE = 48000
MAX_CHANNELS = 8
_EXTRACTION_MARGIN_S = 60
_FLAC_OPTIONS = {"compression_level": "2"}
_LOUDEST = 32768.0
_JITTER_S, _RESTART_S = 0.02, 0.5


class SoundFacts(NamedTuple):
    rate: int
    channels: int
    start: float  # the file's own time at its first sample
    seconds: float  # as its header says, or zero


def check_sound(path: Path) -> SoundFacts:
    with open_media(path, "a sound or video") as container:
        stream = _get_stream(path, container)
        if stream.cctx.layout.nb_channels > MAX_CHANNELS:
            raise PuppetError(f"{path}: it has more than {MAX_CHANNELS} channels. Mix it to stereo")
        start = float((stream.start_time or 0) * (stream.time_base or 0))
        seconds = (container.duration or 0) / av.time_base
        return SoundFacts(stream.cctx.rate, stream.cctx.layout.nb_channels, start, seconds)


def read_samples(
    path: Path, start: float, seconds: float | None, rate: int, channels: int
) -> Generator[Floats]:
    """Yield channels x samples from `start` in the file, a second at a time.

    Gaps are silent. Given `seconds`, it is cut or padded to that length.
    """
    left = math.inf if seconds is None else round(seconds * rate)
    held: list[Floats] = [np.zeros((channels, 0), np.float32)]
    count = 0
    with closing(_placed(path, start, rate, channels)) as pieces:
        silence = repeat(np.zeros((channels, rate), np.float32)) if seconds is not None else ()
        for piece in chain(pieces, silence):
            held.append(piece)
            count += piece.shape[1]
            while count >= (size := int(min(rate, left))) > 0:
                second, rest = np.split(np.hstack(held), [size], axis=1)
                held, count, left = [rest], count - size, left - size
                yield _sound_only(second)
            if not left:
                return
    if count:
        yield _sound_only(np.hstack(held))


def read_sound(path: Path, start: float, seconds: float) -> Generator[av.AudioFrame]:
    """Yield stereo for an encoder, stamped from zero."""
    with closing(read_samples(path, start, seconds, SAMPLE_RATE, 2)) as blocks:
        for second, block in enumerate(blocks):
            frame = av.AudioFrame.from_ndarray(
                np.ascontiguousarray(block, np.float32), "fltp", "stereo"
            )
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts = second * SAMPLE_RATE
            yield frame


def _sound_only(samples: Floats) -> Floats:
    """A file of floats can hold anything."""
    return np.nan_to_num(samples, posinf=0, neginf=0).clip(-_LOUDEST, _LOUDEST)


def _placed(path: Path, start: float, rate: int, channels: int) -> Generator[Floats]:
    """Yield pieces with no gaps or overlaps between them."""
    reached, shift, skip, first = start, 0.0, 0, True
    for stamp, seconds, samples in _converted(path, rate, channels):
        amiss = 0.0 if stamp is None else stamp + shift - reached
        if amiss < -_RESTART_S and not first:  # files were joined, and the second counts from zero
            shift -= amiss
        elif first or abs(amiss) > _JITTER_S:
            skip, reached = skip - round(amiss * rate), reached + amiss
        while skip < 0:
            yield np.zeros((channels, silent := min(-skip, rate)), np.float32)
            skip += silent
        yield samples[:, skip:]
        skip, reached, first = max(skip - samples.shape[1], 0), reached + seconds, False


def _converted(
    path: Path, rate: int, channels: int
) -> Iterator[tuple[float | None, float, Floats]]:
    """Yield each frame's time and length, and its samples. A stream may change its format."""

    def samples(frames: list[av.AudioFrame]) -> Floats:
        return np.hstack([np.zeros((channels, 0), np.float32), *(f.to_ndarray() for f in frames)])

    with open_media(path) as container:
        try:
            for (_, _, own), frames in groupby(_decode_audio(path, container), _format):
                resampler = av.AudioResampler("fltp", ("mono", "stereo")[channels - 1], rate)
                # FFmpeg keeps the power of a sound as it mixes channels, and not its peaks.
                gain = np.float32(math.sqrt(min(channels / own, 1)))
                for frame in frames:
                    stamp, frame.pts = frame.time if frame.pts is not None else None, None
                    yield (
                        stamp,
                        frame.samples / frame.rate,
                        samples(resampler.resample(frame)) * gain,
                    )
                yield None, 0.0, samples(resampler.resample(None)) * gain
        except (av.FFmpegError, ValueError) as error:
            raise PuppetError(f"{path}: its sound cannot be read: {cause(error)}") from error


def _format(frame: av.AudioFrame) -> tuple[str, int, int]:
    return f"{frame.format.name} {frame.layout.name}", frame.rate, frame.layout.nb_channels


def _get_stream(path: Path, container: InputContainer) -> av.AudioStream:
    if (stream := find_audio_stream(container)) is None:
        raise PuppetError(f"{path}: it has no sound that can be decoded")
    return stream


def _decode_audio(path: Path, container: InputContainer) -> Iterator[av.AudioFrame]:
    log = DamageLog(path, container, frame_s=0.0)
    yield from decode_stream(container, _get_stream(path, container), log)
    log.check_audio()


def extract_audio(path: Path, until_s: float) -> tuple[TemporaryAudio, float]:
    """Return a file's audio as FLAC without tags, and the file's time at its first sample.

    It stops soon after the file's time `until_s`, so that a wild timestamp cannot fill the disk.
    """
    facts = check_sound(path)
    channel_count = min(facts.channels, 2)
    layout = ("mono", "stereo")[channel_count - 1]
    max_seconds = max(math.ceil(until_s - facts.start), 0) + _EXTRACTION_MARGIN_S

    def write_flac(output_path: Path) -> None:
        with (
            closing(read_samples(path, facts.start, None, facts.rate, channel_count)) as blocks,
            open_output_container(output_path, "flac", {"fflags": "+bitexact"}) as container,
        ):
            stream = container.add_stream("flac", facts.rate, _FLAC_OPTIONS, layout=layout)
            for block in islice(blocks, max_seconds):
                samples = np.frombuffer(pcm(block), np.int16)[None]
                frame = av.AudioFrame.from_ndarray(samples, "s16", layout)
                frame.sample_rate = facts.rate
                container.mux(stream.encode(frame))
            container.mux(stream.encode())

    return TemporaryAudio(write_flac, ".flac"), facts.start


def resampled(samples: Floats, rate: int, new_rate: int) -> Floats:
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate, resampler = rate, av.AudioResampler(rate=new_rate)
    frames = resampler.resample(frame) + resampler.resample(None)
    return np.concatenate([samples[:0], *(part.to_ndarray()[0] for part in frames)])
