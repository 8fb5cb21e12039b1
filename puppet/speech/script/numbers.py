"""The numbers that English speakers say otherwise than eSpeak NG and Piper do."""

import re

_MONEY = re.compile(
    r"([$\u00a3\u20ac])(\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.(\d{1,3}))?"
    r"(k|m|bn?| (?:thousand|million|billion|trillion))?(?!\w|[.,]\d)",
    re.IGNORECASE,
)
_SCALES = {"k": " thousand", "m": " million", "b": " billion", "bn": " billion"}
_CURRENCIES = {"$": "dollar", "\u00a3": "pound", "\u20ac": "euro"}
_YEAR = re.compile(r"(?<![\w.,:/-])(1[5-9])([1-9]\d)(?=s?\b)(?![.,:/-]\d)")


def as_said_in_english(text: str) -> str:
    return _YEAR.sub(r"\1 \2", _MONEY.sub(_sum_of_money, text))


def _sum_of_money(money: re.Match[str]) -> str:
    sign, whole, fraction, scale = money.groups("")
    scale = _SCALES.get(scale.lower(), scale)
    if scale or len(fraction) in (1, 3):
        return f"{whole}{'.' * bool(fraction)}{fraction}{scale} {_CURRENCIES[sign]}s"
    return f"{whole} {_CURRENCIES[sign]}{'s' * (whole != '1')} {fraction.lstrip('0')}".rstrip()
