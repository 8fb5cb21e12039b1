"""The thesis's second mode: a clean expression in place of the performer's own."""

import math
from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import (
    CHANNELS,
    EXPRESSIONS,
    Floats,
    Frame,
    low_level,
    shape_weights,
    smoothstep,
    with_shapes,
)
from puppet.mpeg4.lids import lid_closures, set_lid_closures
from puppet.mpeg4.lips import IN_MOUTH
from puppet.speech.lips import Layer, spoken_over, without_smile

TAKES_S = 0.22  # for an expression to come, or to go
_OWN = np.array([fap.region == "head" or "eyeball" in fap.name for fap in CHANNELS])
_BLINKING = (0.45, 0.9)  # closures
_NAMES = np.array(list(EXPRESSIONS))
_REMEMBERS_S, _TALKING = 0.45, (70.0, 220.0)  # of the lips' travel to and fro, in MNS units


@dataclass
class Emoting:
    """How far each expression has come, and whether the performer is talking."""

    amounts: Floats | float = 0.0
    talking: float = 0.0
    _gap: float | None = None
    _opened: float = 0.0
    _closed: float = 0.0

    def follow(self, emotion: str, lip_gap: float, step_s: float) -> None:
        most = step_s / TAKES_S
        self.amounts += np.clip((emotion == _NAMES) - self.amounts, -most, most)
        move, kept = (
            lip_gap - (lip_gap if self._gap is None else self._gap),
            math.exp(-step_s / _REMEMBERS_S),
        )
        self._gap = lip_gap
        self._opened = self._opened * kept + max(move, 0)
        self._closed = self._closed * kept + max(-move, 0)
        # A grin only opens the mouth. Speech also shuts it.
        self.talking = min(self._opened, self._closed)


def emoted(frame: Frame, amounts: Floats | float, talking: Floats | float, drive: float) -> Frame:
    """Blend, by `drive`, to the expressions with the performer's head, gaze, blinks and speech."""
    own, named = low_level(frame), smoothstep(0, 1, np.asarray(amounts))
    clean = Frame(own * _OWN, 0 * frame.visemes, np.maximum(named, frame.expressions))
    speech = with_shapes(
        without_smile(own) * IN_MOUTH,
        shape_weights(Frame(own, frame.visemes, 0 * clean.expressions)),
    )
    presence = np.maximum(
        np.maximum(smoothstep(*_TALKING, np.asarray(talking)), frame.visemes.sum(-1)),
        1 - clean.expressions.sum(-1),
    )
    clean = spoken_over(clean, Layer(speech, presence.clip(0, 1)), 0.0)
    whole = low_level(clean)
    closures = lid_closures(whole)
    set_lid_closures(whole, closures + (1 - closures) * smoothstep(*_BLINKING, lid_closures(own)))
    weights = shape_weights(frame) + (shape_weights(clean) - shape_weights(frame)) * drive
    return with_shapes(own + (whole - own) * drive, weights, frame.face)
