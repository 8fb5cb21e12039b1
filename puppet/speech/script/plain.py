"""Keeping text as text: no engine may take any of it for markup."""

import re
import unicodedata

# eSpeak takes commands after U+0001, and a lone surrogate cannot be encoded.
_UNSAYABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd\u00a0\u202f]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# Chinese and Japanese have no spaces, so each character is a word. Marks belong to their letter.
UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"
LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0e4e])"
WORD = re.compile(rf"{LETTER}+(?:(?<=[nN])['\u2019][tT]\b)?|\S")
# Piper and macOS obey [[...]], Windows obeys <...>, and macOS also {...}.
_MARKUP = str.maketrans("[]{}<>\\", "()()   ")


def cleaned(text: str) -> str:
    lines = _UNSAYABLE.sub(" ", _INVISIBLE.sub("", text)).splitlines()
    return unicodedata.normalize("NFC", "\n".join(lines))


def for_a_voice(text: str) -> str:
    return " ".join(text.translate(_MARKUP).split())


def is_sayable(text: str) -> bool:
    """Letters, digits and emoji are. Punctuation alone is not."""
    return any(c.isalnum() or unicodedata.category(c) in ("So", "Sc") for c in text)
