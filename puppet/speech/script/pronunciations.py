"""A list of words, such as names, and how to spell each so that a voice says it right."""

import csv
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from puppet.errors import PuppetError
from puppet.formats import naming
from puppet.speech.script.plain import WORD, cleaned

MAX_ENTRIES, MAX_LENGTH = 10_000, 100
_SEPARATORS = "=\t;,:"
_HEADINGS = {"word", "words", "name", "names", "term", "text", "written", "spelling"}


class Pronunciations:
    """It matches whole words in any case, and the longest entry wins."""

    def __init__(self, spellings: Mapping[str, str] | None = None) -> None:
        self._spellings = {}
        if len(spellings or ()) > MAX_ENTRIES:
            raise PuppetError(f"a pronunciation list may have at most {MAX_ENTRIES:,} entries")
        for written, said in (spellings or {}).items():
            if not (key := _key(written)) or max(len(written), len(said)) > MAX_LENGTH:
                raise PuppetError(
                    f"{written[:40]!r}: a word and its pronunciation have 1 to {MAX_LENGTH} letters"
                )
            self._spellings[key] = cleaned(said)
        self._lengths = sorted({len(key) for key in self._spellings}, reverse=True)

    def respelled(self, text: str) -> str:
        words = list(WORD.finditer(text)) if self._spellings else []
        keys, pieces, done = tuple(_folded(word[0]) for word in words), [], 0
        for number, word in enumerate(words):
            runs = (keys[number : number + length] for length in self._lengths)
            if word.start() >= done and (
                run := next((r for r in runs if r in self._spellings), ())
            ):
                pieces += [text[done : word.start()], self._spellings[run]]
                done = words[number + len(run) - 1].end()
        return "".join(pieces) + text[done:]


def read_pronunciations(path: Path) -> Pronunciations:
    """Read `word = how it sounds` lines, or the same two columns from a spreadsheet."""
    from puppet.formats.text import read_text

    lines = enumerate((line.strip() for line in cleaned(read_text(path)).splitlines()), 1)
    rows = [(n, line) for n, line in lines if line.strip(_SEPARATORS + ' "') and line[0] != "#"]
    entries = [(number, _cells(line[: 10 * MAX_LENGTH])) for number, line in rows]
    first = next((place for place, (_, cells) in enumerate(entries) if len(cells) > 1), 0)
    # What comes before the first entry is a title, and a column's heading is no entry.
    titles, entries = (entries[:first], entries[first:]) if first < 3 else ([], entries)
    for number, _ in titles:
        warnings.warn(f"{path}: line {number} is taken as a title, and skipped", stacklevel=1)
    if entries and entries[0][1] and entries[0][1][0].lower() in _HEADINGS:
        entries = entries[1:]
    with naming(path):
        for number, cells in entries:
            if len(cells) < 2:
                raise PuppetError(f"line {number} is not like: Siobhan = shiv-awn")
        return Pronunciations({cells[0]: cells[1] for _, cells in entries})


def _cells(line: str) -> list[str]:
    line = re.sub(r"[-=]>|\u2192| [-\u2013\u2014] ", "=", line.partition(" #")[0])
    separator = next((mark for mark in _SEPARATORS if mark in line), "=")
    (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in cells if cell.strip()]


def _key(written: str) -> tuple[str, ...]:
    return tuple(map(_folded, WORD.findall(cleaned(written))))


def _folded(word: str) -> str:
    return word.casefold().replace("\u2019", "'")
