"""What a recording is said to say: its words, how they sound, and when they turned out to come."""

import html
import re
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from puppet.errors import PuppetError
from puppet.mpeg4 import Caption
from puppet.speech.captions import LONGEST
from puppet.speech.script import Part, Pronunciations, read_script
from puppet.speech.script.plain import LETTER, UNSPACED, is_sayable
from puppet.speech.script.sentences import pieces
from puppet.speech.timeline import Mood, moods_from

# The number and times that start a cue in a subtitle file.
_CUE = re.compile(r"^(?:\d+\r?\n)?[\d:.,]+ --> [\d:.,]+.*$|\AWEBVTT.*$", re.MULTILINE)
_SUBTITLE_MARKUP = re.compile(r"<[^<>\n]{1,200}>|\{\\[^{}\n]{1,200}\}")
_WORD = re.compile(
    rf"[{UNSPACED}&=@]|[$\u00a3\u20ac]?\d+(?:[.,:]\d+)*(?:%|[a-z]+)?|{LETTER}(?:{LETTER}|'){{0,39}}"
)
_LEAST_MATCH = 0.4


@dataclass(frozen=True)
class Transcript:
    parts: list[Part]
    words: list[list[str]]  # of each part


def words_of(text: str) -> list[str]:
    return [word.rstrip("'")[:40] for word in _WORD.findall(text.lower().replace("\u2019", "'"))]


def read_transcript(text: str, names: Pronunciations) -> Transcript:
    text, cues = _CUE.subn("", text)
    text = html.unescape(_SUBTITLE_MARKUP.sub("", text)) if cues else text
    parts = [part for part in (read_script(text, names) if is_sayable(text) else []) if part.spoken]
    transcript = Transcript(parts, [words_of(part.spoken) for part in parts])
    if not any(transcript.words):
        raise PuppetError("the transcript has no words. Leave it out to have them recognised")
    return transcript


def placed(
    transcript: Transcript, heard: list[Caption], spoken_s: float
) -> tuple[tuple[Caption, ...], tuple[Mood, ...]]:
    """Return its captions and moods, timed by those of its words that were heard.

    There are none if it is a transcript of something else.
    """
    from rapidfuzz.distance import Indel

    words = [word for part in transcript.words for word in part]
    runs = Indel.opcodes(words, [word.text for word in heard]).as_matching_blocks()
    pairs = [(run.a + n, heard[run.b + n]) for run in runs for n in range(run.size)]
    # Any speech holds a few of any transcript's words, but not in runs.
    in_runs = (
        heard[run.b + n] for run in runs if run.size >= min(len(words), 2) for n in range(run.size)
    )
    if sum(word.end - word.start for word in in_runs) <= _LEAST_MATCH * spoken_s:
        return (), ()
    numbers, (starts, ends) = [number for number, _ in pairs], np.array([w[:2] for _, w in pairs]).T
    starts, ends = (
        np.interp(range(len(words) + 1), numbers, times).tolist() for times in (starts, ends)
    )
    captions, cues = [], []
    firsts = accumulate(map(len, transcript.words), initial=0)
    for part, own, first in zip(transcript.parts, transcript.words, firsts, strict=False):
        cues += [(starts[first + int(share * len(own))] - 0.2, mood) for share, mood in part.moods]
        done, texts = 0, list(pieces(part.written, LONGEST))
        lengths = [len(text.split()) for text in texts]
        for text, so_far in zip(texts, accumulate(lengths), strict=True):
            last = round(so_far / sum(lengths) * len(own))
            if last > done and ends[first + last - 1] > starts[first + done]:
                captions.append(Caption(starts[first + done], ends[first + last - 1], text.strip()))
            done = last
    return _apart(captions), moods_from(cues, ends[-1] + 0.5)


def _apart(captions: list[Caption]) -> tuple[Caption, ...]:
    limits = [caption.start for caption in captions[1:]] + [np.inf]
    return tuple(
        c._replace(end=min(c.end, limit)) for c, limit in zip(captions, limits, strict=False)
    )
