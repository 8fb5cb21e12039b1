"""The operating system's own voices. They give no times, so their sound is listened to."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from puppet.errors import PuppetError
from puppet.formats.sound import check_sound, read_samples, resampled
from puppet.mpeg4 import Floats
from puppet.speech import espeak
from puppet.speech.hearing import HEARING_RATE, phones_of
from puppet.speech.timeline import Phone
from puppet.speech.voices import system_engine
from puppet.speech.voices.voice import RATE
from puppet.worker import Worker

TIMEOUT_S = 10.0
_SECONDS_A_LETTER = 0.1  # some engines write no faster than they would speak
_ENGINE = "the system's speech engine"


def system_voices() -> list[tuple[str, str, str]]:
    with closing(Worker(_ENGINE)) as worker:
        return worker.call(TIMEOUT_S, system_engine.voices)


class SystemVoice:
    def __init__(self, name: str) -> None:
        self._worker, self.language = Worker(_ENGINE), espeak.DEFAULT_LANGUAGE
        try:
            listed = self._worker.call(TIMEOUT_S, system_engine.voices)
            # A whole name, or else part of one: "zira" for "Microsoft Zira Desktop".
            matches = [v for v in listed if name.lower() in (part.lower() for part in v)]
            matches += [v for v in listed if name.lower() in v[1].lower()]
            if name and not matches:
                raise PuppetError(f"system:{name}: no such voice. See `puppet say --list-voices`")
        except BaseException:
            self.close()
            raise
        self._id = matches[0][0] if name else ""
        with suppress(PuppetError, IndexError):
            self.language = espeak.settled_language((matches if name else listed)[0][2])

    def speak(self, text: str, pace: float) -> tuple[Floats, list[Phone]]:
        with tempfile.TemporaryDirectory(prefix="puppet-") as folder:
            path = Path(folder) / "speech.wav"  # AIFF on macOS, whatever its name
            timeout_s = TIMEOUT_S + _SECONDS_A_LETTER * len(text) / pace
            self._worker.call(timeout_s, system_engine.save, text, self._id, pace, path)
            try:
                check_sound(path)
            except PuppetError:
                raise PuppetError(f"{_ENGINE} made no sound. Try another voice") from None
            blocks = [block[0] for block in read_samples(path, 0, None, RATE, 1)]
        if not blocks:
            return np.zeros(0, np.float32), []
        samples = np.concatenate(blocks)
        return samples, phones_of(resampled(samples, RATE, HEARING_RATE), text, self.language)

    def close(self) -> None:
        self._worker.close()
