"""A script as the parts that are said one at a time, so that its length costs no memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from puppet.errors import PuppetError
from puppet.speech.script.plain import cleaned, for_a_voice, is_sayable
from puppet.speech.script.pronunciations import Pronunciations
from puppet.speech.script.sentences import pieces, sentences
from puppet.speech.script.tags import MOODS, NEUTRAL, TAG, mood_of, pause_of

MAX_LETTERS = 300_000  # about five hours
LONGEST_PART = 220
_SENTENCE_GAP_S, _PARAGRAPH_GAP_S = 0.3, 0.6
# While text is cut up, a mood is one control character, which `cleaned` text cannot hold.
_MARK_OF = {mood: chr(0x10 + n) for n, mood in enumerate(dict.fromkeys(MOODS.values()))}
_MOOD_OF = {mark: mood for mood, mark in _MARK_OF.items()}
_MARK = re.compile(f"[{''.join(_MOOD_OF)}]")


@dataclass(frozen=True)
class Part:
    written: str  # for captions
    spoken: str  # nothing, in a pause
    silence_s: float  # after it
    moods: tuple[tuple[float, str], ...]  # each with the share of the text that comes before it
    mood_before: str


def read_script(text: str, names: Pronunciations, first_longest: int | None = None) -> list[Part]:
    """A short first part, of at most `first_longest` letters, is heard sooner."""
    if len(text) > MAX_LETTERS:
        raise PuppetError(f"the text is longer than {MAX_LETTERS:,} letters. Say it in parts")
    parts, mood, waiting = [], NEUTRAL, ""
    for piece, silence_s in _pieces(cleaned(text), first_longest):
        piece = waiting + piece
        written = " ".join(_MARK.sub(" ", piece).split())
        if piece != waiting and not is_sayable(written):  # its moods go to whatever follows
            waiting = "".join(_MARK.findall(piece)[-1:])
            continue
        cues = [
            (0.0, mood),
            *((m.start() / len(piece), _MOOD_OF[m[0]]) for m in _MARK.finditer(piece)),
        ]
        spoken = for_a_voice(names.respelled(written))
        parts.append(Part(written, spoken, silence_s, tuple(cues), mood))
        mood, waiting = cues[-1][1], ""
    if not any(part.spoken for part in parts):
        raise PuppetError(
            "there is nothing to say: the text is empty, or only tags and punctuation"
        )
    if waiting:  # "Thank you! [happy]" ends on a smile
        parts.append(Part("", "", 2 * _SENTENCE_GAP_S, ((0.0, _MOOD_OF[waiting]),), mood))
    return parts


def _pieces(text: str, first_longest: int | None) -> Iterator[tuple[str, float]]:
    """Yield each stretch of text with the silence after it. A pause has no text."""
    text = TAG.sub(lambda tag: _MARK_OF[mood] if (mood := mood_of(tag)) else tag[0], text)
    start = 0
    for pause in [*TAG.finditer(text), None]:
        for sentence in sentences(text[start : pause.start() if pause else None]):
            cuts = list(pieces(sentence, LONGEST_PART, first_longest))
            for piece in cuts[:-1]:
                yield piece, 0.0
            for piece in cuts[-1:]:
                paragraph_ends = piece[len(piece.rstrip()) :].count("\n") > 1
                yield piece, _PARAGRAPH_GAP_S if paragraph_ends else _SENTENCE_GAP_S
            first_longest = None if is_sayable(sentence) else first_longest
        if pause:
            yield "", pause_of(pause)
            start = pause.end()
