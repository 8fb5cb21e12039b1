"""Which key does what. Keys go by SDL's names for them."""

from puppet.mpeg4 import EXPRESSIONS
from puppet.studio.settings import Settings

PHRASES = tuple(f"phrase {number}" for number in range(1, 9))
DEFAULTS = (
    {"record": "r", "stop speaking": "escape", "resting face": "c"}
    | {name: str(number) for number, name in enumerate(EXPRESSIONS, 1)}
    | {name: f"f{number}" for number, name in enumerate(PHRASES, 1)}
)


def bindings(settings: Settings) -> dict[str, str]:
    """Return each action's key, which may be none."""
    return {action: settings.keys.get(action, usual) for action, usual in DEFAULTS.items()}


def rebind(settings: Settings, action: str, key: str) -> None:
    """An action that had this key gets the other's in exchange."""
    now = bindings(settings)
    swapped = {other: now[action] for other, own in now.items() if key and own == key}
    settings.keys = {a: k for a, k in (now | swapped | {action: key}).items() if k != DEFAULTS[a]}


def types_nothing(key: str) -> bool:
    """Say whether a key is safe to act on while someone types in another program."""
    return (key[:1] == "f" and key[1:].isdigit()) or key in ("pause", "scroll lock")


def key_label(key: str) -> str:
    if len(key) > 2 and key[0] + key[-1] == "[]":
        return f"Num {key[1:-1]}"
    return {"escape": "Esc", "": "None"}.get(key) or (key.upper() if len(key) < 4 else key.title())
