"""The sounds of speech, by their ARPAbet names, and the viseme that shows each."""

from puppet.mpeg4 import VISEMES

SILENCE = "SIL"
_BY_VISEME = {
    "pp": "P B M",
    "ff": "F V",
    "th": "TH DH",
    "dd": "T D",
    "kk": "K G",
    "ch": "CH JH SH ZH",
    "ss": "S Z",
    "nn": "N L NG",
    "rr": "R ER",
    "aa": "AA AE AH AW AY",
    "e": "EH EY",
    "ih": "IH IY Y",
    "oh": "AO OW OY",
    "ou": "UH UW W",
}
# Numbered from 1, as in MPEG-4. Silence has none, and an h takes its neighbour's.
VISEME_OF = {SILENCE: 0, "HH": 0} | {
    phone: number for number, name in enumerate(VISEMES, 1) for phone in _BY_VISEME[name].split()
}
PHONES = tuple(VISEME_OF)
VOWELS = frozenset(phone for phone in PHONES if phone[0] in "AEIOU")
STOPS = frozenset(("P", "B", "T", "D", "K", "G", "CH", "JH"))
