"""A mouth that follows sound as it arrives, with no time to look ahead."""

import numpy as np

from puppet.mpeg4 import EXPRESSIONS, Floats, smoothstep, with_shapes
from puppet.speech.ear.network import Ear
from puppet.speech.ear.spectra import HOP, HOP_S, RATE, WINDOW, spectra
from puppet.speech.lips import Layer
from puppet.speech.lips.articulation import articulated
from puppet.speech.lips.coarticulation import PULLS
from puppet.speech.lips.contacts import CONTACTS
from puppet.speech.lips.loudness import effort
from puppet.speech.phones import PHONES, SILENCE, VISEME_OF
from puppet.speech.timeline import levels_of

_SILENCE = PHONES.index(SILENCE)
_IS_CONTACT = np.array([[VISEME_OF[phone] == viseme for viseme in CONTACTS] for phone in PHONES])
# An h has no shape of its own, and what follows it is not known yet.
_PULLS = PULLS[[PHONES.index("AH" if phone == "HH" else phone) for phone in PHONES]]
# The share of the way to its aim that each part of the mouth goes in a hop.
_SPEEDS = np.array([[0.4], [0.4], [0.25], [0.45]])
_CONTACT_FROM, _CONTACT_SURE, _CONTACT_FADES = 0.15, 0.45, 0.3
_LOUD_FADES = 0.5 ** (HOP_S / 4)  # by half in four seconds of speech
_HOLDS_S, _HANDS_BACK_S = 0.6, 0.3


class Follower:
    def __init__(self) -> None:
        self._ear, self._unheard = Ear("live"), np.zeros(WINDOW - HOP, np.float32)
        self._pulls, self._contacts = _PULLS[_SILENCE].copy(), np.zeros(len(CONTACTS))
        self._level, self._loud, self._silent_s = 0.0, 0.0, np.inf

    def follow(self, samples: Floats) -> Layer:
        """Take the sound since the last call, at `RATE`, and return the mouth as it is now."""
        sound = np.concatenate([self._unheard, samples])
        bands = spectra(sound)
        new, self._unheard = sound[WINDOW - HOP :][: len(bands) * HOP], sound[len(bands) * HOP :]
        touched = self._contacts if not len(bands) else np.zeros(len(CONTACTS))
        for odds, level in zip(self._ear.hear(bands), levels_of(new, RATE), strict=True):
            self._step(odds, level)
            # A closure between two frames is shown late rather than not at all.
            touched = np.maximum(self._contacts, touched == 1)
        efforts = effort(np.array([self._level]), self._loud)
        (mouth,), (visemes,) = articulated(self._pulls[None], efforts, touched[None])
        presence = smoothstep(_HOLDS_S + _HANDS_BACK_S, _HOLDS_S, min(self._silent_s, 1e9))
        return Layer(
            with_shapes(mouth, np.r_[visemes, np.zeros(len(EXPRESSIONS))]), np.array(presence)
        )

    def _step(self, odds: Floats, level: float) -> None:
        sharpened = odds**2 / (odds**2).sum()  # the mean of every guess would be a mumble
        aim = np.tensordot(sharpened, _PULLS, 1)
        self._pulls += (aim - self._pulls) * _SPEEDS
        touching = smoothstep(_CONTACT_FROM, _CONTACT_SURE, odds @ _IS_CONTACT)
        self._contacts = np.maximum(touching, self._contacts - _CONTACT_FADES)
        self._level += (level - self._level) * 0.4
        if odds[_SILENCE] < 0.5:
            self._loud, self._silent_s = max(self._loud * _LOUD_FADES, self._level * 0.8), 0.0
        else:
            self._silent_s += HOP_S
