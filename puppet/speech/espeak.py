"""eSpeak NG's C interface, as `speak_lib.h` gives it. The library has one state for a process."""

import ctypes
import os
import re
import threading
from ctypes import POINTER, c_char, c_char_p, c_int, c_short, c_size_t, c_uint, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

import espeakng_loader

from puppet.errors import PuppetError
from puppet.formats.wav import from_pcm
from puppet.mpeg4 import Floats, settled_name
from puppet.plain_paths import plain_path
from puppet.quiet import without_stderr

RATE = 22050
DEFAULT_LANGUAGE = "en-us"
_WORDS_A_MINUTE = 165
_SYNCHRONOUS, _IPA_EVENTS_NO_EXIT, _PHONEME_EVENT, _RATE, _UTF8, _IPA = 2, 0x8003, 7, 1, 1, 2
_MUTE = {"fo", "kaa", "xex"}  # listed, but their dictionaries are not in the package
_MAX_PATH_BYTES = 159
_LANGUAGE_SWITCH = re.compile(r"\(.*?(\)|$)")
_IN_USE = threading.Lock()


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("type", "message", "place", "length", "ms", "sample")),
        ("user_data", c_void_p),
        ("phoneme", c_char * 8),
    )


class _Voice(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("languages", c_void_p), ("file", c_char_p))


_Callback = ctypes.CFUNCTYPE(c_int, POINTER(c_short), c_int, POINTER(_Event))


@cache
def _library() -> ctypes.CDLL:
    library, data = (
        ctypes.CDLL(espeakng_loader.get_library_path()),
        plain_path(espeakng_loader.get_data_path()),
    )
    library.espeak_ListVoices.restype = POINTER(POINTER(_Voice))
    library.espeak_TextToPhonemes.restype = c_char_p
    library.espeak_Synth.argtypes = [c_char_p, c_size_t, *[c_uint] * 4, c_void_p, c_void_p]
    with without_stderr():
        rate = library.espeak_Initialize(_SYNCHRONOUS, 1000, os.fsencode(data), _IPA_EVENTS_NO_EXIT)
    if rate != RATE:
        raise PuppetError(
            f"{Path(data)}: eSpeak NG cannot read its data. The path must be at most"
            f" {_MAX_PATH_BYTES} bytes long"
        )
    return library


@cache
def languages() -> dict[str, tuple[str, bytes]]:
    """Return the name and the file of the best voice for each language code."""
    found = []
    with _IN_USE:
        for pointer in _library().espeak_ListVoices(None):
            if not pointer:
                break
            voice, address = pointer.contents, pointer.contents.languages
            while entry := ctypes.string_at(address):  # a byte of priority, then the code
                found.append(
                    (entry[0], entry[1:].decode().lower(), voice.name.decode(), voice.file)
                )
                address += len(entry) + 1
    best = {code: (name, file) for _, code, name, file in sorted(found, reverse=True)}
    return {code: best[code] for code in sorted(best.keys() - _MUTE)}


def settled_language(given: str) -> str:
    codes = {code.replace("-", "_"): code for code in languages()}
    if (family := re.split("[-_]", given.strip().lower()))[0] in codes and "_".join(
        family
    ) not in codes:
        return family[0]  # de-DE is de
    kind = "a language code that `puppet say --list-voices` lists"
    return codes[settled_name(given, tuple(codes), kind)]


def _speaking(language: str) -> ctypes.CDLL:
    with without_stderr():  # it remarks on each dictionary that has a fuller edition
        if _library().espeak_SetVoiceByName(languages()[language][1]):
            raise PuppetError(f"eSpeak NG cannot load its voice for {language}")
    return _library()


def synthesize(text: str, language: str, pace: float) -> tuple[Floats, list[tuple[float, str]]]:
    """Return the sound, and when each phoneme starts. A pause has no letters."""
    sound, phonemes = bytearray(), []

    @_Callback  # type: ignore[untyped-decorator]
    def receive(samples: Any, count: int, events: Any) -> int:
        sound.extend(ctypes.string_at(samples, 2 * count) if count else b"")
        for event in events:
            if not event.type:
                break
            if event.type == _PHONEME_EVENT:
                letters = _LANGUAGE_SWITCH.sub("", event.phoneme.decode(errors="ignore"))
                phonemes.append((event.ms / 1000, letters))
        return 0

    languages()
    with _IN_USE:
        library = _speaking(language)
        library.espeak_SetSynthCallback(receive)
        library.espeak_SetParameter(_RATE, round(_WORDS_A_MINUTE * pace), 0)
        # Without the flags for SSML and [[phonemes]], all of it is read as text.
        with without_stderr():
            library.espeak_Synth(text.encode(), len(text.encode()) + 1, 0, 1, 0, _UTF8, None, None)
    return from_pcm(sound), phonemes


def transcribe(texts: list[str], language: str) -> list[str]:
    """Return each text in IPA."""
    languages()
    with _IN_USE:
        library, results = _speaking(language), []
        for encoded in (text.encode() for text in texts):
            rest, clauses = c_char_p(encoded), []
            with without_stderr():
                while rest:
                    clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA))
            results.append(_LANGUAGE_SWITCH.sub("", b" ".join(clauses).decode(errors="ignore")))
    return results
