"""Where a command's text comes from: the argument, a file, or stdin."""

import os
import sys
import warnings
from pathlib import Path

from puppet.errors import PuppetError
from puppet.formats import naming


def text_to_say(text: str | None, file: Path | None) -> str:
    if file is not None and str(file) != "-":
        from puppet.formats.text import read_text

        return read_text(file)
    if text is None and file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise PuppetError('there is nothing to say. Try: puppet say "Hello there"')
    if text is None or text == "-":
        return _stdin()
    # A file is never read unasked: the text may come from a stranger in a chat.
    if text.lower().endswith(".txt") and os.path.isfile(text):  # noqa: PTH113
        warnings.warn(f"saying the name {text}. To say what it holds, use --file", stacklevel=1)
    return text


def transcript(given: str | None) -> tuple[str | None, Path | None]:
    """Return the words, and the file that they came from, if they did."""
    if given is None or given == "-":
        return given and _stdin(), None
    # Unlike pathlib, this takes a text too long to be a name.
    if os.path.exists(given) or given.lower().endswith((".txt", ".srt", ".vtt")):  # noqa: PTH110
        from puppet.formats.text import read_text

        return read_text(Path(given)), Path(given)
    return given, None


def _stdin() -> str:
    from puppet.formats.text import text_from

    with naming(Path("stdin")):
        return text_from(sys.stdin.buffer)
