"""Where to cut text: between sentences, and inside one that is too long."""

import re
from collections.abc import Iterator

_CLOSERS = "\"'\u201d\u2019\u00bb)\\]"
# A stop before a space, a stop of a script that has no spaces, or a blank line.
_END = re.compile(
    rf"(?<![.!?\u2026\u0964\u061f])[.!?\u2026\u0964\u061f]++[{_CLOSERS}]{{0,3}}\s++"
    r"|[\u3002\uff01\uff1f]++[\u300d\u300f]?|\n[^\S\n]*+\n\s*+"
)
_ABBREVIATION = re.compile(
    r"(?:^|[\s(\"])(?:mrs?|ms|dr|prof|st|mt|sr|jr|vs|fig|approx|capt|gen|sgt|rev|mme|sra"
    r"|(?-i:[A-HJ-Z])|(?:\w\.)+\w)$",
    re.IGNORECASE,
)
# From the best place to take a breath to the worst.
_BREATHS = (
    re.compile(r"[,;:\u2014\u2013]\s+|[\u3001\uff0c]"),
    re.compile(r"\s+(?=(?:and|but|or|so|because|that|which|who|when|while|if|as)\s)"),
    re.compile(r"\s+(?=(?:in|on|at|to|for|with|from|over|about|by)\s)|\n"),
    re.compile(r"\s+"),
)


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(text):
        following = text[end.end() : end.end() + 1]
        abbreviated = end[0][:2] in (". ", ".\n") and _ABBREVIATION.search(
            text[max(end.start() - 12, 0) : end.start()]
        )
        goes_on = following.islower() or following.isdigit()
        if end[0].count("\n") > 1 or not (abbreviated or (goes_on and end[0][0] in ".\u2026")):
            yield text[start : end.end()]
            start = end.end()
    yield text[start:]


def breath_before(text: str, start: int, longest: int) -> int:
    """Return where to end a piece of at most this length."""
    if len(text) - start <= longest:
        return len(text)
    # Neither this piece nor what is left should be a scrap.
    latest = min(start + longest, len(text) - longest // 4)
    for pattern in _BREATHS:
        places = [m.end() for m in pattern.finditer(text, start + longest // 5, latest + 9)]
        if fitting := [place for place in places if place <= latest]:
            return fitting[-1]
    return latest


def pieces(text: str, longest: int, first_longest: int | None = None) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = breath_before(text, start, longest if start or not first_longest else first_longest)
        yield text[start:end]
        start = end
