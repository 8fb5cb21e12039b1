"""16-bit WAV files, and the temporary file that holds audio until its clip is saved."""

import os
import tempfile
import wave
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from puppet.errors import PuppetError
from puppet.formats.file_kinds import WAV_SIGNATURE
from puppet.formats.files import blamed_on
from puppet.formats.scratch import ScratchDirectory, get_temporary_directory
from puppet.mpeg4 import Floats

_MAX_BYTES = 2**32 - 128


def pcm(samples: Floats) -> bytes:
    """Return mono, or channels x samples, as interleaved 16-bit samples."""
    return np.rint(samples.T * 32768).clip(-32768, 32767).astype(np.int16).tobytes()


def from_pcm(sound: bytes | bytearray) -> Floats:
    return np.frombuffer(sound, np.int16) / np.float32(32768)


def write_wav(path: Path, blocks: Iterable[Floats], rate: int, channels: int = 1) -> None:
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((channels, 2, rate, 0, "NONE", ""))
        for block in blocks:
            if file.tell() + 2 * block.size > _MAX_BYTES:
                raise PuppetError("the sound is longer than a .wav can hold (4 GB)")
            sound.writeframesraw(pcm(block))


def sign_wav(path: Path) -> None:
    """Append the chunk that marks a file as an export, which a later export may replace."""
    with path.open("r+b") as file:
        file.seek(0, os.SEEK_END)
        file.write(WAV_SIGNATURE)
        riff_size = file.tell() - 8
        file.seek(4)
        file.write(riff_size.to_bytes(4, "little"))


class TemporaryAudio:
    """A clip's audio until the clip is saved. Its file lasts as long as this object."""

    def __init__(self, write: Callable[[Path], object], suffix: str) -> None:
        with blamed_on(Path(tempfile.gettempdir())):
            directory = get_temporary_directory()
            self.path = directory.create_file(suffix)
            weakref.finalize(self, _remove_file, self.path, directory)
            write(self.path)


def write_temporary_wav(blocks: Iterable[Floats], rate: int, channels: int = 1) -> TemporaryAudio:
    return TemporaryAudio(lambda path: write_wav(path, blocks, rate, channels), ".wav")


def _remove_file(path: Path, directory: ScratchDirectory) -> None:
    """The finalizer's reference to `directory` is what keeps it alive."""
    with suppress(OSError):
        path.unlink()
