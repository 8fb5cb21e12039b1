"""A dictionary and a language model of one transcript, for pocketsphinx.

They favour its words in its order but allow any, which is how a slip in it is forgiven.
"""

import re
from functools import cache
from pathlib import Path

from pocketsphinx import get_model_path
from pocketsphinx.lm import ArpaBoLM

from puppet.plain_paths import plain_path
from puppet.speech import espeak
from puppet.speech.hearing.sphinx import SPARE, Settings, entries
from puppet.speech.ipa import phones_from_ipa
from puppet.speech.phones import PHONES, SILENCE
from puppet.speech.script.numbers import as_said_in_english

_LONGEST_WORD = 80  # phones
_SLIPS = 0.1  # the chance that the next word is not the next one written
_RECENT_YEAR = re.compile(r"^20(?=[1-9]\d$)")


@cache
def _english() -> dict[str, list[str]]:
    known: dict[str, list[str]] = {}
    for line in Path(get_model_path("en-us/cmudict-en-us.dict")).read_text().splitlines():
        word, _, phones = line.partition(" ")
        known.setdefault(word.partition("(")[0], []).append(phones)
    return known


def _readings(word: str, english: bool) -> list[str]:
    others = [as_said_in_english(word), _RECENT_YEAR.sub("20 ", word)] if english else []
    return list(dict.fromkeys([word, *others]))


def sounds_of(words: set[str], language: str) -> dict[str, list[str]]:
    english = language.startswith("en")
    sounds = {word: _english()[word] for word in words if english and word in _english()}
    unknown = [
        (word, text) for word in sorted(words - {*sounds}) for text in _readings(word, english)
    ]
    spelt = espeak.transcribe([text for _, text in unknown], language) if unknown else []
    for (word, _), ipa in zip(unknown, spelt, strict=True):
        if phones := phones_from_ipa([(0, 1, ipa)])[:_LONGEST_WORD]:
            sounds.setdefault(word, []).append(" ".join(phone.name for phone in phones))
    return sounds


def write_vocabulary(parts: list[list[str]], language: str, folder: Path) -> Settings:
    """Return the decoder's settings. Its files go in the folder."""
    sounds = sounds_of({word for part in parts for word in part}, language)
    # Single phones stand in for whatever is said but was not written down.
    spare = {SPARE + phone: [phone] for phone in PHONES if phone != SILENCE}
    lines = (line for word, ways in (sounds | spare).items() for line in entries(word, ways))
    dictionary, model = folder / "words.dict", folder / "words.lm"
    dictionary.write_text("".join(f"{name} {phones}\n" for name, phones in lines), encoding="utf-8")
    words = " ".join(word for part in parts for word in part if word in sounds)
    corpus = "\n".join([words, *spare])
    counts = ArpaBoLM(text=corpus, add_start=True, discount_mass=_SLIPS)
    counts.compute()
    with model.open("w", encoding="utf-8") as file:
        counts.write(file)
    # The order of these words counts for more than that of English at large.
    return ("dict", plain_path(dictionary)), ("lm", plain_path(model)), ("pl_window", 0), ("lw", 9)
