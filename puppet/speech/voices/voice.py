"""The one small interface that every voice has."""

from typing import Protocol

from puppet.mpeg4 import Floats
from puppet.speech.timeline import Phone

RATE = 22050  # most voices' own


class Voice(Protocol):
    language: str  # as eSpeak NG names it

    def speak(self, text: str, pace: float) -> tuple[Floats, list[Phone]]:
        """Return a sentence of plain text as mono at `RATE`, and its phones."""

    def close(self) -> None: ...
