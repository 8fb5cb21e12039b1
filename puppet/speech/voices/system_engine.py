"""pyttsx3, as run in a process of its own: it can hang, and can kill one that has loaded eSpeak."""

import locale
import sys
import threading
from pathlib import Path
from typing import Any

_WORDS_A_MINUTE = 175


def _engine() -> Any:
    import pyttsx3

    # `init` would give back the last engine, which may never finish a second utterance.
    return pyttsx3.Engine(debug=True)


def voices() -> list[tuple[str, str, str]]:
    """Return the id, name and language of each voice, with the one in use first."""
    engine = _engine()
    if sys.platform == "win32":
        return list_sapi_voices(engine.proxy._driver._tts)
    current = engine.getProperty("voice")
    listed = sorted(engine.getProperty("voices"), key=lambda voice: voice.id != current)
    return [(str(v.id), str(v.name), str(next(iter(v.languages or ()), ""))) for v in listed]


def list_sapi_voices(speaker: Any) -> list[tuple[str, str, str]]:
    """pyttsx3 lists none if one voice has several languages, as `409;9`, or lacks an attribute."""
    tokens = sorted(speaker.GetVoices(), key=lambda token: token.Id != speaker.Voice.Id)
    return [(token.Id, token.GetDescription(), _read_sapi_language(token)) for token in tokens]


def _read_sapi_language(token: Any) -> str:
    try:
        locale_id = int(token.GetAttribute("Language").partition(";")[0], 16)
    except Exception:  # comtypes raises its own COMError for a missing attribute
        return ""
    return locale.windows_locale.get(locale_id, "").replace("_", "-")


def save(text: str, voice: str, pace: float, path: Path) -> None:
    engine, finished, failures = _engine(), threading.Event(), []

    def fail(exception: Exception, **_: object) -> None:
        failures.append(exception)
        finished.set()

    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.connect("error", fail)
    if voice:
        engine.setProperty("voice", voice)
    engine.setProperty("rate", round(_WORDS_A_MINUTE * pace))
    engine.save_to_file(text, str(path))
    engine.runAndWait()
    if sys.platform != "win32":  # whose driver has saved by now, and never says so
        finished.wait()
    if failures:
        raise failures[0]
