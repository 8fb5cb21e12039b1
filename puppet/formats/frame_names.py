"""Names of .png outputs: `%d` or `%04d` is the frame number, and `%%` is a percent sign."""

import re
from pathlib import Path

# A bare %d before a letter is part of a word, as in 100%done.png.
_FIELD = re.compile(r"%%|%0[1-9]d|%d(?![^\W\d_])")


def escape_name(text: str) -> str:
    return text.replace("%", "%%")


def is_sequence(pattern: Path) -> bool:
    return pattern.suffix.lower() == ".png" and any(
        field != "%%" for field in _FIELD.findall(pattern.name)
    )


def format_frame_path(pattern: Path, number: int = 0) -> Path:
    return pattern.with_name(
        _FIELD.sub(lambda field: "%" if field[0] == "%%" else field[0] % number, pattern.name)
    )


def get_display_path(path: Path) -> Path:
    """Return the file that an output names. A sequence is shown as its pattern."""
    return path if is_sequence(path) or path.suffix.lower() != ".png" else format_frame_path(path)


def find_existing_frames(pattern: Path) -> dict[int, Path]:
    """Return the files that a sequence would replace, in order of frame number."""
    first_field = next(field for field in _FIELD.finditer(pattern.name) if field[0] != "%%")
    start = len(pattern.name[: first_field.start()].replace("%%", "%"))
    numbers = {
        int(digits[0][:length])
        for path in pattern.parent.iterdir()
        if (digits := re.match("[0-9]+", path.name[start:]))
        for length in range(1, len(digits[0]) + 1)
    }
    paths = {number: format_frame_path(pattern, number) for number in sorted(numbers - {0})}
    return {number: path for number, path in paths.items() if path.exists()}
