"""From the name that a user gives, to a voice."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from puppet.errors import PuppetError
from puppet.formats import check_input
from puppet.speech import espeak
from puppet.speech.voices import hub
from puppet.speech.voices.espeak_voice import EspeakVoice
from puppet.speech.voices.piper_voice import PiperVoice
from puppet.speech.voices.voice import Voice


@dataclass(frozen=True)
class Choice:
    """A voice that is on this machine. It is plain data, so another process can open it."""

    engine: str
    which: str  # eSpeak's language, the name of a system voice, or the path of Piper's model
    by_default: bool = False
    notice: str = ""  # why it is not the one that was wanted


def choose_voice(name: str | None, progress: object = None) -> Choice:
    """Download the voice if need be. With no name, eSpeak NG stands in where that fails."""
    if name is None:
        try:
            return Choice("piper", str(hub.fetch_voice(hub.DEFAULT, progress)), by_default=True)
        except PuppetError as error:
            return _stand_in(error)
    check_voice_name(name)
    engine, _, which = (part.strip() for part in name.partition(":"))
    if engine.lower() == "espeak":
        return Choice("espeak", espeak.settled_language(which or espeak.DEFAULT_LANGUAGE))
    if engine.lower() == "system":
        return Choice("system", which)
    if name.lower().endswith(".onnx"):
        return Choice("piper", name)
    return Choice(
        "piper", str(hub.fetch_voice(hub.DEFAULT if name.lower() == "piper" else name, progress))
    )


def check_voice_name(name: str) -> None:
    """Refuse what can be refused without the network or an engine."""
    if name.lower().endswith(".onnx"):
        check_input(Path(name))
        check_input(Path(f"{name}.json"))
    elif not (
        name.partition(":")[0].strip().lower() in ("espeak", "system")
        or name.lower() in ("piper", *map(str.lower, hub.installed()))
        or hub.NAME.fullmatch(name)
    ):
        raise PuppetError(f"{name[:60]!r} is not a voice. See `puppet say --list-voices`")


def open_voice(choice: Choice) -> tuple[Voice, str]:
    """Return the voice, and a notice if it stands in for another."""
    if choice.engine == "espeak":
        return EspeakVoice(choice.which), choice.notice
    if choice.engine == "system":
        from puppet.speech.voices.system_voice import SystemVoice

        return SystemVoice(choice.which), ""
    try:
        return PiperVoice(Path(choice.which)), ""
    except PuppetError as error:
        if not choice.by_default:
            raise
        return open_voice(_stand_in(error))


def _stand_in(error: PuppetError) -> Choice:
    return Choice("espeak", espeak.DEFAULT_LANGUAGE, notice=f"speaking with eSpeak NG, as {error}")


def list_voices() -> Iterator[tuple[str, str]]:
    """Yield each name that `choose_voice` takes without looking further, and what it is."""
    from puppet.speech.voices.system_voice import system_voices

    here = hub.installed()
    for name in hub.SUGGESTED | here:
        facts = ["Piper", hub.SUGGESTED.get(name), "the default" * (name == hub.DEFAULT)]
        yield name, ", ".join(filter(None, [*facts, "downloads on first use" * (name not in here)]))
    yield "espeak", "eSpeak NG, built in"
    try:
        system = [(f"system:{name}", language) for _, name, language in system_voices()]
        yield "system", "this system's own voice"
    except PuppetError as error:
        system = []
        yield "system", f"not available: {error}"
    yield from ((f"espeak:{code}", name) for code, (name, _) in espeak.languages().items())
    yield from system
