"""The role of a shape, from its name in any of the ways that people spell it."""

import re
from collections import Counter
from dataclasses import replace

from puppet.avatar.shapes.shape import Shape
from puppet.mpeg4 import VISEMES
from puppet.mpeg4.arkit import ARKIT

_SIDES = {"l": "left", "r": "right", "lf": "left", "rt": "right"}
_VISEMES = {name: name for name in VISEMES} | {
    "a": "aa",
    "i": "ih",
    "u": "ou",
    "o": "oh",
    "ee": "e",
}
_VISEME_MARKS = ("viseme", "vrcv", "fclmth", "v")
# Oculus, VRChat and VRoid put those marks before a viseme. MMD names its shapes in Japanese.
_WHOLE_NAMES = _VISEMES | {
    "あ": "aa", "い": "ih", "う": "ou", "え": "e", "お": "oh", "まばたき": "blink",
    "happy": "happy", "angry": "angry", "sad": "sad", "surprised": "surprise", "relaxed": "relaxed",
    "blink": "blink", "vrcblink": "blink", "eyesclosed": "blink", "eyeblink": "blink",
    "fcleyeclose": "blink", "mouthopen": "aa", "vopen": "aa",
    "smile": "happy", "mouthsmile": "happy", "joy": "happy", "fclalljoy": "happy",
    "fclallfun": "relaxed", "fclallangry": "angry", "fclallsorrow": "sad",
    "fclallsurprised": "surprise", "ウィンク": "eyeBlinkLeft", "ウィンク右": "eyeBlinkRight",
    "eyeslookup": "lookUp", "eyeslookdown": "lookDown",
    **{f"look{way.lower()}": f"look{way}" for way in ("Up", "Down", "Left", "Right")},
    **{mark + name: role for mark in _VISEME_MARKS for name, role in _VISEMES.items()},
    **{stem + side.lower(): f"eyeBlink{side}"
       for stem in ("blink", "vrcblink", "fcleyeclose") for side in ("Left", "Right")},
}  # fmt: skip
_ARKIT = {name.lower(): name for name in ARKIT}
# Some rigs split these in two.
_HALVES = {
    f"{name.lower()}{side}": name
    for name in ("browInnerUp", "cheekPuff")
    for side in ("left", "right")
}


def words(name: str) -> list[str]:
    return [
        word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+", name[:200])
    ]


def role_of(name: str) -> tuple[str, bool] | None:
    """Return a shape's role, and whether it is only one half of that."""
    # Blender numbers a copy, and Maya puts its deformer's name first.
    name = re.sub(r"\.\d+$", "", name[:200])
    return _role_of(name) or _role_of(re.sub(r"^[^.:]*[.:]", "", name))


def _role_of(name: str) -> tuple[str, bool] | None:
    spelt = words(name)
    if len(spelt) > 1:
        spelt = [_SIDES.get(word, word) for word in spelt]
    if spelt[:1] in (["left"], ["right"]):
        spelt = spelt[1:] + spelt[:1]
    if (whole := "".join(spelt)) in _WHOLE_NAMES:
        return _WHOLE_NAMES[whole], False
    for start in range(len(spelt)):
        ending = "".join(spelt[start:])
        if ending in _ARKIT or ending in _HALVES:
            return (_ARKIT | _HALVES)[ending], ending in _HALVES
        if ending in _WHOLE_NAMES and ending.startswith(("viseme", "vrc", "fcl")):
            return _WHOLE_NAMES[ending], False
    return None


def by_role(shapes: list[Shape]) -> dict[str, Shape]:
    """The first shape that does something takes each role. One on another mesh joins it."""
    found: dict[str, Shape] = {}
    halves: Counter[str] = Counter()
    for shape in shapes:
        if shape.empty or (named := role_of(shape.name)) is None:
            continue
        role, half = named
        first = found.setdefault(role, shape)
        halves[role] += half and (first is shape or halves[role] > 0)
        apart = not first.offsets.multiply(shape.offsets).nnz
        if first is not shape and (apart or (half and halves[role] == 2)):
            found[role] = replace(first, offsets=first.offsets + shape.offsets)
    return found
