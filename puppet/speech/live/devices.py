"""SDL's sound devices, through their queues.

A callback in Python would wait for the GIL, and sound would drop out whenever a frame was slow.
"""

import ctypes
from ctypes import c_int, c_uint8, c_uint16, c_uint32, c_void_p

from puppet.errors import PuppetError
from puppet.quiet import without_stderr
from puppet.sdl import library

_INIT_AUDIO, _S16 = 0x10, 0x8010


class _Spec(ctypes.Structure):
    _fields_ = (
        ("rate", c_int), ("format", c_uint16), ("channels", c_uint8), ("silence", c_uint8),
        ("chunk", c_uint16), ("padding", c_uint16), ("size", c_uint32),
        ("callback", c_void_p), ("user_data", c_void_p),
    )  # fmt: skip


def _started() -> bool:
    with without_stderr():  # ALSA prints a page of its own when there is no device
        return bool(
            library().SDL_WasInit(_INIT_AUDIO) or not library().SDL_InitSubSystem(_INIT_AUDIO)
        )


def device_names(capture: bool) -> list[str]:
    count = library().SDL_GetNumAudioDevices(capture) if _started() else 0
    names = (library().SDL_GetAudioDeviceName(number, capture) for number in range(count))
    return [name.decode(errors="replace") for name in names if name]


class Device:
    """16-bit mono, which SDL converts to and from whatever the device has."""

    def __init__(self, name: str | None, capture: bool, rate: int, chunk: int) -> None:
        self._sdl, self._id = library(), 0
        if _started():
            spec = ctypes.byref(_Spec(rate, _S16, 1, 0, chunk))
            with without_stderr():
                self._id = self._sdl.SDL_OpenAudioDevice(
                    name and name.encode(), capture, spec, None, 0
                )
        if not self._id:
            kind = "microphone" if capture else "sound output"
            raise PuppetError(f"{name} could not be opened" if name else f"no {kind} was found")
        self._sdl.SDL_PauseAudioDevice(self._id, 0)

    @property
    def queued(self) -> int:
        """The bytes that wait to be played, or to be taken."""
        return int(self._sdl.SDL_GetQueuedAudioSize(self._id))

    def give(self, sound: bytes) -> None:
        self._sdl.SDL_QueueAudio(self._id, sound, len(sound))

    def take(self) -> bytes:
        sound = ctypes.create_string_buffer(self.queued)
        taken = self._sdl.SDL_DequeueAudio(self._id, sound, len(sound))
        return sound.raw[:taken]

    def clear(self) -> None:
        self._sdl.SDL_ClearQueuedAudio(self._id)

    def close(self) -> None:
        self._sdl.SDL_CloseAudioDevice(self._id)
        self._id = 0
