"""Ways to damage an input that leave enough of it whole to get past the first checks."""

import copy
import json
import re
import struct
from collections.abc import Iterator
from random import Random
from typing import Any

_NUMBERS = [
    0,
    1,
    -1,
    2,
    3,
    0.5,
    255,
    65536,
    1e-9,
    1e-300,
    1e6,
    1e9,
    -1e9,
    2**31,
    2**63,
    1e38,
    1e308,
]
_NUMBERS += [float("nan"), float("inf")]
_VALUES: list[Any] = [
    *_NUMBERS,
    10**400,
    None,
    True,
    "",
    "a",
    "\0",
    "\ud800",
    "../a",
    [],
    [[]],
    [0],
    {},
]
_WORDS = [*(repr(number).encode() for number in _NUMBERS), b"", b"9" * 5000, b"1_0", b"\xff", b'"']
_WORD = re.compile(rb"[^\s,|#:&]+")


def damaged_bytes(content: bytes, chance: Random) -> bytes:
    result = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        at, length = chance.randrange(len(result) + 1), chance.randint(1, 40)
        match chance.randrange(5):
            case 0:
                result[at : at + 1] = chance.randbytes(1)
            case 1:
                number = chance.choice([n for n in _NUMBERS if n != 1e308])
                at -= at % 4 * chance.randrange(2)
                result[at : at + 4] = struct.pack(chance.choice(["<f", ">f"]), number)
            case 2:
                result[at : at + 4] = chance.choice([b"\xff" * 4, b"\0" * 4, b"\x7f\xff\xff\xff"])
            case 3:
                result[at:at] = result[at : at + length] * chance.choice([1, 1, 50])
            case _:
                del result[at : chance.choice([at + length, len(result)])]
    return bytes(result)


def damaged_text(content: bytes, chance: Random) -> bytes:
    lines = content.split(b"\n")
    for _ in range(chance.randint(1, 3)):
        # Headers decide the most.
        at = chance.randrange(min(len(lines), chance.choice([5, len(lines)])))
        if (words := list(_WORD.finditer(lines[at]))) and chance.random() < 0.8:
            word = chance.choice(words[: chance.choice([5, len(words)])])
            new = chance.choice([*_WORDS, chance.choice(words)[0]])
            lines[at] = lines[at][: word.start()] + new + lines[at][word.end() :]
        else:
            lines[at : at + 1] = chance.choice([[b""], [lines[at]] * 2, [chance.choice(lines)]])
    return b"\n".join(lines)


def damaged_json(content: bytes, chance: Random) -> bytes:
    tree = json.loads(content)
    places = list(_places(tree))
    for holder, key in chance.choices(places, k=chance.randint(1, 3)):
        other, its_key = chance.choice(places)
        try:
            old = holder[key]
            match chance.randrange(6):
                case 0:
                    del holder[key]
                case 1:
                    holder[key] = copy.deepcopy(other[its_key])
                case 2 if isinstance(old, list):
                    holder[key] = old * chance.choice([2, 30]) if chance.randrange(2) else old[::-1]
                case 2 | 3 if isinstance(old, int):
                    holder[key] = old + chance.choice([-2, -1, 1, 2, 4])
                case 4:
                    holder[key] = chance.choice(_NUMBERS)
                case _:
                    holder[key] = copy.deepcopy(chance.choice(_VALUES))
        except LookupError:  # an earlier change removed it
            continue
    return json.dumps(tree).encode()


def damaged_json_lines(content: bytes, chance: Random) -> bytes:
    lines = content.splitlines()
    at = chance.randrange(len(lines) - 1)  # the last may be cut short already
    lines[at] = damaged_json(lines[at], chance)
    return b"\n".join(lines)


def damaged_glb(content: bytes, chance: Random) -> bytes:
    end = 20 + int.from_bytes(content[12:16], "little")
    tree, binary = content[20:end], content[end + 8 :]
    if chance.random() < 0.85:
        tree = damaged_json(tree, chance)
    else:
        binary = damaged_bytes(binary, chance).ljust(len(binary), b"\0")[: len(binary)]
    tree += b" " * (-len(tree) % 4)
    body = struct.pack("<I4s", len(tree), b"JSON") + tree + content[end : end + 8] + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _places(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each holder and key, but only the ends of a long list."""
    keys = list(tree) if isinstance(tree, dict) else list(range(len(tree)))
    for key in keys if isinstance(tree, dict) or len(keys) < 12 else keys[:6] + keys[-3:]:
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from _places(tree[key])
