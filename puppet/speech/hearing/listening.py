"""Two listeners, one answer.

pocketsphinx knows English words, and finds some in anything. The ear knows only sounds, in any
language, and knows music and noise from speech. So pocketsphinx's phones stand unless the ear is
sure that they are wrong.
"""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from puppet.mpeg4 import Caption, Floats
from puppet.speech import espeak
from puppet.speech.ear.spectra import HOP, HOP_S, RATE
from puppet.speech.hearing.paths import best_path
from puppet.speech.hearing.recognisers import Recognised, as_pcm, recognised
from puppet.speech.hearing.sphinx import Timed, align
from puppet.speech.hearing.stretches import Stretch, stretches
from puppet.speech.hearing.transcript import Transcript, placed, words_of
from puppet.speech.hearing.vocabulary import sounds_of, write_vocabulary
from puppet.speech.phones import PHONES, SILENCE, VISEME_OF
from puppet.speech.timeline import Phone, Timeline, levels_of

# The log odds that pocketsphinx's choice is given. They are least for its silences, which it also
# gives when lost, and for words that fit the sound far worse than the ear's own guess does:
# those are another language.
_VOTES, _TRUSTS = (2.0, 6.0), (0.6, 0.78)
_SILENCE = PHONES.index(SILENCE)
_LEAST_ODDS, _LEAST_CONFIDENCE = 1e-5, 0.22
_VISEMES = np.array([VISEME_OF[phone] for phone in PHONES])


def listen(blocks: Iterable[Floats], transcript: Transcript | None, language: str) -> Timeline:
    """Take mono at `RATE`, in blocks of any size."""
    language = (
        espeak.settled_language(language) if language != espeak.DEFAULT_LANGUAGE else language
    )
    phones: list[Phone] = []
    words: list[Caption] = []
    levels: list[Floats] = [np.zeros(0)]
    samples = 0
    for stretch, said, votes in _recognised(stretches(blocks), transcript, language):
        levels.append(levels_of(stretch.samples, RATE))
        samples += len(stretch.samples)
        if stretch.spoken:
            phones += _phones(stretch, votes, surely_speech=transcript is not None)
            times = (np.array([word[:2] for word in said]).reshape(-1, 2) + stretch.start) * HOP_S
            words += map(Caption, *times.T.tolist(), (word for *_, word in said), strict=True)
    spoken_s = sum(phone.end - phone.start for phone in phones)
    captions, moods = placed(transcript, words, spoken_s) if transcript else ((), ())
    return Timeline(samples / RATE, tuple(phones), np.concatenate(levels), moods, captions)


def phones_of(samples: Floats, text: str, language: str) -> list[Phone]:
    """Return the phones of one sentence whose text is exact, as that of a synthetic voice is."""
    words, margin = words_of(text), 10
    sounds, padded = sounds_of(set(words), language), np.pad(samples, margin * HOP)
    found = align(words, sounds, as_pcm(padded)) if sounds else []
    phones = (Phone((a - margin) * HOP_S, (b - margin) * HOP_S, name) for a, b, name in found)
    spoken = [phone for phone in phones if phone.name in PHONES and phone.name != SILENCE]
    return spoken or list(listen([samples], None, language).phones)


def _recognised(
    parts: Iterable[Stretch], transcript: Transcript | None, language: str
) -> Iterator[Recognised]:
    if transcript:
        with tempfile.TemporaryDirectory(prefix="puppet-") as folder:
            yield from recognised(parts, write_vocabulary(transcript.words, language, Path(folder)))
    elif language.startswith("en"):
        yield from recognised(parts, ())
    else:
        yield from ((part, [], []) for part in parts)


def _phones(stretch: Stretch, votes: Timed, surely_speech: bool) -> Iterator[Phone]:
    scores = np.log(stretch.odds + _LEAST_ODDS)
    chosen, voted = np.zeros(len(scores), np.intp), np.zeros(len(scores), bool)
    for start, end, name in votes:
        if name in PHONES:
            chosen[start:end], voted[start:end] = PHONES.index(name), True
    vote = _VOTES[1]
    if not surely_speech:
        own = _confidence(stretch.odds, stretch.odds.argmax(1))
        vote = float(np.interp(_confidence(stretch.odds, chosen) / max(own, 1e-9), _TRUSTS, _VOTES))
    scores[np.arange(len(scores)), chosen] += np.where(chosen == _SILENCE, _VOTES[0], vote) * voted
    path = best_path(scores)
    judged = chosen if voted.any() else path
    if not surely_speech and _confidence(stretch.odds, judged) < _LEAST_CONFIDENCE:
        return
    changes = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    for start, end in pairwise(changes):
        if (name := PHONES[path[start]]) != SILENCE:
            yield Phone((stretch.start + start) * HOP_S, (stretch.start + end) * HOP_S, name)


def _confidence(odds: Floats, path: NDArray[np.intp]) -> float:
    """Return how likely the ear finds the visemes of a path. Music that fooled it scores low."""
    sounding = path != _SILENCE
    alike = _VISEMES[path[sounding], None] == _VISEMES
    return float((odds[sounding] * (alike & (_VISEMES > 0))).sum() / max(int(sounding.sum()), 1))
