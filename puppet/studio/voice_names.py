"""The voices, as the studio's menu words them."""

from pathlib import Path

from puppet.speech import espeak
from puppet.speech.voices import hub


def voice_labels() -> dict[str, str]:
    piper = [name for name in hub.SUGGESTED | hub.installed() if name != hub.DEFAULT]
    languages = {name: f"espeak:{code}" for code, (name, _) in reversed(espeak.languages().items())}
    names = ["", *piper, "system", "espeak", *(languages[name] for name in sorted(languages))]
    return {name: voice_label(name) for name in names}


def voice_label(name: str) -> str:
    engine, _, which = name.partition(":")
    if engine == "espeak":
        return (
            f"eSpeak: {espeak.languages().get(which, (which,))[0]}" if which else "eSpeak (robotic)"
        )
    if engine == "system":
        return which or "This computer's voice"
    natural = hub.SUGGESTED.get(name or hub.DEFAULT)
    return f"{natural} (natural)" if natural else Path(name).name
