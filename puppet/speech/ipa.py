"""From the IPA that eSpeak NG and Piper speak, in any language, to the nearest English phones."""

import unicodedata
from collections.abc import Iterable

from puppet.speech.phones import SILENCE, VOWELS
from puppet.speech.timeline import Phone

# What matters is how a sound looks: the French u is a UW because its lips are round.
_LETTERS = {
    "P": "pʘ", "B": "bɓβʙ", "M": "m", "F": "fɸɱ", "V": "vʋⱱ", "TH": "θ", "DH": "ð",
    "T": "tʈǀǃǂǁ", "D": "dɖɗɾɽ", "K": "kqcxχ", "G": "gɡɢɟɠʄɣʁʀɰ", "CH": "ʧʨ", "JH": "ʤʥ",
    "SH": "ʃʂɕɧ", "ZH": "ʒʐʑ", "S": "sʦɬ", "Z": "zʣɮ", "N": "nɳɲ", "NG": "ŋɴ", "L": "lɫɭʎʟɺ",
    "R": "rɹɻ", "ER": "ɚɝɜ", "AA": "ɑɒa", "AE": "æ", "AH": "ʌəɐɘɤ", "EH": "ɛe", "IH": "ɪɨᵻɯ",
    "IY": "i", "Y": "jʝ", "AO": "ɔoœɶɞ", "UH": "ʊʏøɵ", "UW": "uyʉ", "W": "wʍɥ", "HH": "hɦħʕʔ",
}  # fmt: skip
_PHONE_OF = {letter: phone for phone, letters in _LETTERS.items() for letter in letters}
_PAIRS = {
    "aɪ": "AY", "aʊ": "AW", "eɪ": "EY", "oʊ": "OW", "əʊ": "OW", "ɔɪ": "OY", "tʃ": "CH", "dʒ": "JH",
    "tɕ": "CH", "dʑ": "JH",
}  # fmt: skip
_STRESS, _BREAKS = "ˈ", frozenset(".,;:!?^$…—")


def phones_from_ipa(symbols: Iterable[tuple[float, float, str]]) -> list[Phone]:
    """Take each symbol's start, end and letters. A pause is a symbol with none, or punctuation."""
    phones: list[Phone] = []
    before, stressed, waiting = "", False, None
    for start, end, letter in _letters(symbols):
        start, waiting = start if waiting is None else waiting, None
        if pair := _PAIRS.get(before + letter):
            phones[-1] = phones[-1]._replace(end=end, name=pair)
        elif name := SILENCE if not letter or letter in _BREAKS else _PHONE_OF.get(letter):
            phones.append(Phone(start, end, name, stressed and name in VOWELS))
            stressed &= name not in VOWELS
        elif letter in "ˈˌ" or not phones:  # a stress mark's time belongs to what follows
            stressed, waiting = letter == _STRESS, start
        elif letter == " ":  # the words on each side share it
            waiting = (start + end) / 2
            phones[-1] = phones[-1]._replace(end=waiting)
        else:  # length, nasality or tone
            phones[-1] = phones[-1]._replace(end=end)
        before = letter
    return [phone for phone in phones if phone.name != SILENCE]


def _letters(symbols: Iterable[tuple[float, float, str]]) -> Iterable[tuple[float, float, str]]:
    for start, end, symbol in symbols:
        letters = [c for c in unicodedata.normalize("NFD", symbol) if not unicodedata.combining(c)]
        if symbol and not letters:
            letters = ["ː"]
        share = (end - start) / max(len(letters), 1)
        for number, letter in enumerate(letters or [""]):
            yield start + number * share, start + (number + 1) * share, letter
