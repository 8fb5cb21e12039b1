"""pocketsphinx: the English words in a stretch of speech, and then the phones of those words."""

import threading
from functools import lru_cache
from typing import Any

from pocketsphinx import Decoder, get_model_path

from puppet.plain_paths import plain_path

Settings = tuple[tuple[str, Any], ...]
Timed = list[tuple[int, int, str]]  # start and end in hops, and a name
SPARE = "+"  # starts a word that only fills a gap, and whose phone is a poor guess
# It stamps a frame with its window's start, about a hop before the middle.
_EARLY = 1
# Its later passes, and a wider search, take as long again and find no better phones.
_QUICK = {
    "loglevel": "FATAL", "fwdflat": False, "bestpath": False, "maxhmmpf": 3000,
    "pl_beam": 1e-6, "pl_pbeam": 1e-6, "pl_weight": 7,
}  # fmt: skip
# A voice that is known to have said these words is never given up on, however odd it sounds.
_EXACT: Settings = (
    ("lm", None),
    ("dict", None),
    *((beam, 1e-200) for beam in ("beam", "pbeam", "wbeam")),
)
_FILES = {"hmm": "en-us", "lm": "en-us.lm.bin", "dict": "cmudict-en-us.dict"}
_NOTHING, _MOMENT = "nothing", 3200  # bytes
_IN_USE = threading.Lock()


@lru_cache(maxsize=1)
def _decoder(settings: Settings) -> Decoder:
    files = {key: plain_path(get_model_path(f"en-us/{name}")) for key, name in _FILES.items()}
    decoder = Decoder(**_QUICK | files | dict(settings))
    decoder.add_fsg(_NOTHING, decoder.create_fsg(_NOTHING, 0, 1, [(0, 1, 1.0, "<sil>")]))
    return decoder


def recognise(settings: Settings, pcm: bytes) -> tuple[Timed, Timed]:
    """Return the words and the phones, of which there are none where it is lost."""
    with _IN_USE:
        (decoder := _decoder(settings)).activate_search()
        return _recognise(decoder, pcm)


def align(words: list[str], sounds: dict[str, list[str]], pcm: bytes) -> Timed:
    """Return the phones of exactly these words, given the ways that each may sound."""
    with _IN_USE:
        decoder = _decoder(_EXACT)
        for word, ways in sounds.items():
            for name, phones in entries(word, ways):
                if decoder.lookup_word(name) is None:
                    decoder.add_word(name, phones, False)
        decoder.set_align_text(" ".join(word for word in words if word in sounds))
        return _recognise(decoder, pcm)[1]


def entries(word: str, ways: list[str]) -> list[tuple[str, str]]:
    """Return a word's lines in a dictionary."""
    return [(word + f"({number})" * (number > 1), phones) for number, phones in enumerate(ways, 1)]


def _recognise(decoder: Decoder, pcm: bytes) -> tuple[Timed, Timed]:
    decoder.reinit_feat()  # what it heard before would change its idea of the noise
    _decode(decoder, pcm)
    words = [
        (word.start_frame + _EARLY, word.end_frame + 1 + _EARLY, word.word.partition("(")[0])
        for word in decoder.seg() or ()
        if word.word[0] not in "<["
    ]
    if not words:
        return [], []
    try:
        decoder.set_alignment()
        # Aligning would go on scoring every sound that the search for words last had in mind,
        # at twice the cost. A search for next to nothing clears them.
        aligning = decoder.current_search()
        decoder.activate_search(_NOTHING)
        _decode(decoder, pcm[:_MOMENT])
        decoder.activate_search(aligning)
        _decode(decoder, pcm)
    except RuntimeError:
        return words, []
    aligned = decoder.get_alignment() or ()
    return words, [phone for word in aligned if word.name[0] != SPARE for phone in _phones(word)]


def _phones(word: Any) -> Timed:
    return [(p.start + _EARLY, p.start + p.duration + _EARLY, p.name) for p in word]


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()
