"""One part of a script, spoken: its sound and its timeline."""

from dataclasses import dataclass

import numpy as np

from puppet.errors import PuppetError
from puppet.mpeg4 import Floats
from puppet.speech.captions import captions_for, time_at
from puppet.speech.script import Part
from puppet.speech.script.numbers import as_said_in_english
from puppet.speech.timeline import (
    LEVEL_STEP_S,
    Phone,
    Timeline,
    levels_of,
    moods_from,
    moved,
    within,
)
from puppet.speech.voices import RATE, Voice

LEAD_S, TAIL_S = 0.12, 0.06  # silence in which the mouth gets ready, and comes to rest
RATES, VOLUMES = (0.5, 2.5), (0.0, 2.0)
_LOUD = 0.2  # the RMS of a vowel at volume 1, whichever voice it is
_SILENT = 0.01  # of that
_KNEE = 0.7


@dataclass(frozen=True)
class Manner:
    rate: float = 1.0
    volume: float = 1.0

    def __post_init__(self) -> None:
        for name, (least, most) in (("rate", RATES), ("volume", VOLUMES)):
            if not least <= (value := getattr(self, name)) <= most:
                raise PuppetError(
                    f"{name} {value:g}: it must be from {least:g} to {most:g}, and 1 is normal"
                )


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: Floats  # mono, at `RATE`
    timeline: Timeline


def utter(voice: Voice, part: Part, manner: Manner) -> Utterance:
    text = as_said_in_english(part.spoken) if voice.language.startswith("en") else part.spoken
    sound, phones = _trimmed(*voice.speak(text, manner.rate)) if text else (np.zeros(0), [])
    lead_s, silence_s = 0.0, part.silence_s
    if len(sound):
        lead_s, silence_s = LEAD_S, max(silence_s / max(manner.rate, 1), TAIL_S)
    samples = np.pad(sound, (round(lead_s * RATE), round(silence_s * RATE)))
    seconds = len(samples) / RATE
    phones = list(within(moved(phones, lead_s), 0, lead_s + len(sound) / RATE))
    # A face changes a little before the words that it goes with.
    cues = [
        (max(time_at(share, phones) - 0.2, 0) if phones else 0.0, name)
        for share, name in part.moods
    ]
    timeline = Timeline(
        seconds,
        tuple(phones),
        levels_of(samples, RATE),
        moods_from(cues, seconds),
        tuple(captions_for(part.written, phones)) if phones else (),
    )
    return Utterance(_limited(samples * manner.volume).astype(np.float32), timeline)


def _trimmed(samples: Floats, phones: list[Phone]) -> tuple[Floats, list[Phone]]:
    """Bring any voice to one loudness, and cut the silence that it puts at the ends."""
    levels = levels_of(samples, RATE)
    if not len(levels) or (loud := np.percentile(levels, 95)) < 1e-4:
        return np.zeros(0), []
    heard = np.flatnonzero(levels > loud * _SILENT)
    start, end = (round(step * LEVEL_STEP_S * RATE) for step in (heard[0], heard[-1] + 1))
    return samples[start:end] * (_LOUD / loud), list(moved(phones, -start / RATE))


def _limited(samples: Floats) -> Floats:
    """Round off the peaks that would otherwise clip."""
    over = np.maximum(abs(samples) - _KNEE, 0) / (1 - _KNEE)
    return samples.clip(-_KNEE, _KNEE) + np.sign(samples) * np.tanh(over) * (1 - _KNEE) * 0.98
