"""The directions that a script may hold, such as [happy] and [pause 0.5]."""

import re

from puppet.errors import PuppetError
from puppet.mpeg4 import EXPRESSIONS

NEUTRAL = "neutral"
DEFAULT_PAUSE_S, MAX_PAUSE_S = 0.5, 60
MOODS = {name: name for name in (NEUTRAL, *EXPRESSIONS)} | {
    "joy": "happy", "sadness": "sad", "anger": "angry", "afraid": "fear", "scared": "fear",
    "disgusted": "disgust", "surprised": "surprise",
}  # fmt: skip
TAG = re.compile(
    rf"\[ ?(?:(?P<mood>{'|'.join(MOODS)})"
    r"|pause(?:[ :=]{0,3}(?P<amount>-?(?:\d{1,9}(?:[.,]\d{0,9})?|[.,]\d{1,9}))"
    r" ?(?P<unit>ms|s|secs?|seconds?)?)?) ?\]",
    re.IGNORECASE | re.ASCII,
)


def mood_of(tag: re.Match[str]) -> str | None:
    return MOODS[tag["mood"].lower()] if tag["mood"] else None


def pause_of(tag: re.Match[str]) -> float:
    if not tag["amount"]:
        return DEFAULT_PAUSE_S
    seconds = float(tag["amount"].replace(",", ".")) / (
        1000 if (tag["unit"] or "").lower() == "ms" else 1
    )
    if not 0 <= seconds <= MAX_PAUSE_S:
        raise PuppetError(
            f"{tag[0]}: a pause is from 0 to {MAX_PAUSE_S} seconds, as in [pause 0.5]"
        )
    return seconds
