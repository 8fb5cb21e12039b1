"""What is known of the expressions in a clip, and of how one person makes them."""

from typing import NamedTuple

from puppet.mpeg4.faps import Floats
from puppet.mpeg4.shapes import EXPRESSIONS

NEUTRAL = "neutral"
EMOTIONS = (NEUTRAL, *EXPRESSIONS)


class EmotionSpan(NamedTuple):
    """One expression, on the clock of a clip's `t`."""

    start: float
    apex: float
    end: float
    emotion: str


class Emotions(NamedTuple):
    spans: tuple[EmotionSpan, ...]
    dominant: str
    checksum: int  # of the frames that they go with
    stamped: bool = True  # a file that came without a checksum is not given one


class Example(NamedTuple):
    """The apex frames of one take in which a person showed an expression."""

    emotion: str
    poses: Floats  # frames x channels
