"""Some vowels are two shapes: "eye" opens, then spreads."""

from collections.abc import Iterator
from dataclasses import replace

from puppet.speech.timeline import Phone, Timeline

_GLIDES = {
    "AY": ("AA", "IH"),
    "AW": ("AA", "UH"),
    "EY": ("EH", "IY"),
    "OW": ("AO", "UW"),
    "OY": ("AO", "IH"),
}
_FIRST_SHARE = 0.62
_LONGEST_GLIDE_S = 0.16  # a held note stays on the first shape


def with_glides(timeline: Timeline) -> Timeline:
    return replace(timeline, phones=tuple(p for phone in timeline.phones for p in _parts(phone)))


def _parts(phone: Phone) -> Iterator[Phone]:
    if phone.name not in _GLIDES:
        yield phone
        return
    first, second = _GLIDES[phone.name]
    turn = phone.end - min((phone.end - phone.start) * (1 - _FIRST_SHARE), _LONGEST_GLIDE_S)
    yield phone._replace(name=first, end=turn)
    yield phone._replace(name=second, start=turn)
