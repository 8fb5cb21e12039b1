"""The voices: Piper, eSpeak NG and the system's own, behind one interface."""

from puppet.speech.voices.choice import (
    Choice,
    check_voice_name,
    choose_voice,
    list_voices,
    open_voice,
)
from puppet.speech.voices.voice import RATE, Voice

__all__ = [
    "RATE",
    "Choice",
    "Voice",
    "check_voice_name",
    "choose_voice",
    "list_voices",
    "open_voice",
]
