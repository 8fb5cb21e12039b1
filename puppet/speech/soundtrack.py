"""The sound of a take with speech over it. Whichever has the mouth is the one heard."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from puppet.errors import PuppetError
from puppet.formats.sound import SAMPLE_RATE, check_sound, read_samples
from puppet.formats.wav import write_temporary_wav
from puppet.mpeg4 import ClipData, Floats, duration
from puppet.speech.lips.pauses import presence
from puppet.speech.timeline import Timeline

_STEP_S = 0.02


def with_both_sounds(
    take: ClipData, speech: ClipData, timeline: Timeline, begins: float
) -> ClipData:
    """`speech` is the finished clip with only the speech's sound, which `begins` on its clock."""
    assert take.sound and speech.sound
    try:
        channels = min(max(check_sound(path).channels for path in (take.sound, speech.sound)), 2)
    except PuppetError as error:
        warnings.warn(f"The take's own sound is left out. {error}", stacklevel=1)
        return speech
    first, seconds = float(speech.t[0]), duration(speech)
    under = read_samples(take.sound, take.sound_start + first, seconds, SAMPLE_RATE, channels)
    over = read_samples(speech.sound, speech.sound_start + first, seconds, SAMPLE_RATE, channels)
    steps = np.arange(0, seconds + 1 + 2 * _STEP_S, _STEP_S)
    kept, per_second = 1 - presence(timeline, first + steps - begins), round(1 / _STEP_S)

    def mixed() -> Iterator[Floats]:
        for second, (old, new) in enumerate(zip(under, over, strict=True)):
            near = slice(second * per_second, (second + 1) * per_second + 1)
            t = second + np.arange(old.shape[1]) / SAMPLE_RATE
            yield old * np.interp(t, steps[near], kept[near]) + new

    draft = write_temporary_wav(mixed(), SAMPLE_RATE, channels)
    return replace(speech, sound=draft.path, sound_start=-first, sound_draft=draft)
