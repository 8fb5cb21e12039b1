"""Reading text that people wrote, however their editor saved it."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from puppet.errors import PuppetError
from puppet.formats.files import blamed_on, check_input, naming

MAX_BYTES, MAX_LINE, _ENOUGH = 2 * 2**20, 100_000, 2**14
# The first that fits is right. In a few lines, other old encodings cannot be told apart.
_ENCODINGS = ("utf_8", "utf_16", "cp1252")


def read_text(path: Path) -> str:
    with blamed_on(path), path.open("rb") as file, naming(path):
        return text_from(file)


def read_lines(path: Path, max_bytes: int) -> Iterator[str]:
    """For long files of numbers, whose start decides their encoding."""
    if check_input(path) > max_bytes:
        raise PuppetError(f"{path}: larger than a clip may be ({max_bytes // 2**20} MB)")
    with blamed_on(path), path.open("rb") as file, naming(path):
        encoding, _ = _decoded(file.read(_ENOUGH))
    return _lines(path, "utf_8_sig" if encoding == "utf_8" else encoding)


def _lines(path: Path, encoding: str) -> Iterator[str]:
    with blamed_on(path), path.open(encoding=encoding, errors="replace") as file:
        while line := file.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise PuppetError(f"it has a line of more than {MAX_LINE:,} letters")
            yield line


def text_from(stream: BinaryIO) -> str:
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise PuppetError(f"larger than a text may be ({MAX_BYTES // 2**20} MB)")
    return _decoded(content)[1]


def _decoded(content: bytes) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=1e9)
    fitting = [
        (name, str(r)) for name in _ENCODINGS for r in readings if name in r.could_be_from_charset
    ]
    encoding, text = fitting[0] if fitting else ("", "\0")
    foreign = encoding == "cp1252" and sum(c > "\xbf" for c in text) > 0.4 * len(text) + 2
    if foreign or "\0" in text:
        raise PuppetError("not plain text, or in an old encoding. Save it as a .txt in UTF-8")
    return encoding, text
