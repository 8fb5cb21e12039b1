"""Reading Puppet's own JSON files, with a message for each way that one can be wrong."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from puppet.errors import PuppetError
from puppet.formats.files import blamed_on, check_input
from puppet.mpeg4 import Floats

MAX_NUMBER = 1e9
_LONG = 10_000


class NewerFormatError(PuppetError):
    """The file is sound, and must not be taken for a damaged one."""


class _Decoder(json.JSONDecoder):
    """It packs each long column as soon as it is read. As lists they take four times the room."""

    def __init__(self) -> None:
        super().__init__()
        scan = json.scanner.make_scanner(self)  # type: ignore[attr-defined]

        def parse_array(place: tuple[str, int], _: object) -> tuple[object, int]:
            cells, end = scan(place[0], place[1] - 1)
            packs = len(cells) > _LONG and {*map(type, cells)} == {float}
            return np.array(cells) if packs else cells, end

        self.parse_array = parse_array
        self.scan_once = json.scanner.py_make_scanner(self)  # type: ignore[attr-defined]


def read_json(path: Path, kind: str, newest_format: int, max_bytes: int) -> dict[str, Any]:
    if check_input(path) > max_bytes:
        raise PuppetError(f"{path}: larger than a {kind} may be ({max_bytes // 2**20} MB)")
    try:
        with blamed_on(path):
            content = json.loads(path.read_bytes(), cls=_Decoder)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise PuppetError(f"{path}: not JSON, or cut off: {error.msg}: {place}") from error
    except ValueError as error:
        raise PuppetError(f"{path}: not a {kind}: it is not JSON text in UTF-8") from error
    except RecursionError as error:
        raise PuppetError(f"{path}: not a {kind}: it is nested too deeply") from error
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise PuppetError(f'{path}: not a {kind}: it needs "format": 1, as a number without quotes')
    if version > newest_format:
        raise NewerFormatError(
            f"{path}: this {kind} has format {version}, which needs a newer Puppet"
        )
    return content


def numbers(what: str, value: object, shape: tuple[int, ...], gaps: bool = False) -> Floats:
    """Return a JSON value as an array of this shape. With `gaps`, null becomes NaN."""
    if isinstance(value, np.ndarray):
        if value.shape == shape and abs(value).max() <= MAX_NUMBER:
            return value
        value = value.tolist()
    cells = _cells(value, shape)
    if cells is None:
        wanted = f"a list of {' x '.join(map(str, shape))} numbers" if shape else "a number"
        found = f", and has {len(value)} entries" if isinstance(value, list) else ""
        raise PuppetError(f"{what} must be {wanted}{found}")
    for index, cell in enumerate(cells):
        if not (type(cell) in (int, float) and abs(cell) <= MAX_NUMBER) and not (
            gaps and cell is None
        ):
            found = f"{json.dumps(cell)[:40]} at place {index + 1}"
            raise PuppetError(f"{what} holds {found}, where a number up to a billion belongs")
    return np.array(cells, float).reshape(shape)


def _cells(value: object, shape: tuple[int, ...]) -> list[Any] | None:
    cells: list[Any] = [value]
    for length in shape:
        if not all(isinstance(row, list) and len(row) == length for row in cells):
            return None
        cells = [cell for row in cells for cell in row]
    return cells
