"""What runs in the voice's process. It keeps one voice open between calls."""

from dataclasses import dataclass, replace

import numpy as np

from puppet.mpeg4 import ClipData, Frame, low_level, shape_weights
from puppet.speech.lips import Layer, animate
from puppet.speech.lips.moods import CHANGES_S
from puppet.speech.script import Part
from puppet.speech.script.tags import NEUTRAL
from puppet.speech.timeline import Mood, viseme_spans
from puppet.speech.utterance import Manner, Utterance, utter
from puppet.speech.voices import Choice, Voice, open_voice

FRAME_RATE = 100
_open: dict[Choice, tuple[Voice, str]] = {}


@dataclass(frozen=True, eq=False)
class Rehearsed:
    """An utterance with its face worked out, so that playing it costs the window nothing."""

    utterance: Utterance
    layer: Layer  # `FRAME_RATE` rows a second, of all but the mouth
    mouth: ClipData  # as a clip, whose playhead never skips a closure


def prepare(choice: Choice) -> str:
    """Open a voice, and return its notice."""
    if choice not in _open:
        while _open:
            _open.popitem()[1][0].close()
        _open[choice] = open_voice(choice)
        _open[choice][0].speak("Ready.", 1.0)  # an engine's first line is its slowest
    return _open[choice][1]


def rehearse(choice: Choice, part: Part, manner: Manner) -> Rehearsed:
    prepare(choice)
    utterance = utter(_open[choice][0], part, manner)
    timeline = utterance.timeline
    if part.mood_before != NEUTRAL:
        timeline = replace(timeline, moods=(Mood(-CHANGES_S, 0, part.mood_before), *timeline.moods))
    t = np.arange(int(timeline.seconds * FRAME_RATE) + 1) / FRAME_RATE
    ((_, layer),) = animate(timeline, t, len(t))
    mouth = ClipData(
        t,
        low_level(layer.mouth),
        np.ones(len(t), bool),
        shapes=shape_weights(layer.mouth),
        visemes=viseme_spans(timeline),
    )
    return Rehearsed(utterance, replace(layer, mouth=Frame()), mouth)
