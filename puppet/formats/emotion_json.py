"""The keys of a clip's file that hold its expressions."""

from typing import Any

from puppet.errors import PuppetError
from puppet.formats.json_file import numbers
from puppet.mpeg4 import EMOTIONS, Emotions, EmotionSpan

KEYS = ("emotions", "emotion", "emotions_crc")


def emotion_columns(emotions: Emotions | None) -> dict[str, Any]:
    if emotions is None:
        return {}
    content = {
        "emotions": [span._asdict() for span in emotions.spans],
        "emotion": emotions.dominant,
    }
    return content | ({"emotions_crc": emotions.checksum} if emotions.stamped else {})


def stored_emotions(content: dict[str, Any], checksum: int) -> Emotions:
    """With no checksum of their own, they are taken to go with these frames."""
    rows, dominant, stored = (content.get(key) for key in KEYS)
    wanted = {*EmotionSpan._fields}
    if not isinstance(rows, list) or not all(isinstance(r, dict) and {*r} == wanted for r in rows):
        raise PuppetError('it must be a list of objects with "start", "apex", "end" and "emotion"')
    if any(name not in EMOTIONS for name in (dominant, *(row["emotion"] for row in rows))):
        raise PuppetError(f'each "emotion", and the clip\'s, must be one of {", ".join(EMOTIONS)}')
    times = [
        numbers(f'"{key}"', [r[key] for r in rows], (len(rows),)) for key in EmotionSpan._fields[:3]
    ]
    if ((times[0] > times[1]) | (times[1] > times[2])).any():
        raise PuppetError("each must start, reach its apex and end in that order")
    spans = tuple(
        map(
            EmotionSpan, *(t.tolist() for t in times), (row["emotion"] for row in rows), strict=True
        )
    )
    stamped = isinstance(stored, int)
    return Emotions(spans, str(dominant), stored if isinstance(stored, int) else checksum, stamped)
