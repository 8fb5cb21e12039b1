"""VRM's preset expressions, which are all that many avatars have, from FAPs."""

from functools import cache

import numpy as np

from puppet.mpeg4.curves import smoothstep
from puppet.mpeg4.faps import Floats
from puppet.mpeg4.fitting import MOOD, OPENING, Fit
from puppet.mpeg4.frame import Frame, low_level
from puppet.mpeg4.lids import lid_amounts
from puppet.mpeg4.shapes import EXPRESSIONS, VISEMES

VOWELS = ("aa", "e", "ih", "oh", "ou")
MOOD_FROM, MOOD_FULL = 0.4, 0.9  # of a fitted expression
_SLIGHT_SMILE = (0.12, 0.4)


def at_most_one(weights: Floats) -> Floats:
    """Whole-face shapes that add up to more would tear."""
    return weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1)


def preset_weights(frame: Frame) -> dict[str, Floats]:
    """Return them by Puppet's names, for a frame or for each of many."""
    (vowel_fit, mood_fit), whole = _fits(), low_level(frame)
    unnamed = low_level(Frame(frame.faps, frame.visemes, 0 * frame.expressions))
    fitted = mood_fit.weights(unnamed)
    moods = at_most_one(smoothstep(MOOD_FROM, MOOD_FULL, fitted) + frame.expressions)
    shut = lid_amounts(unnamed)[0]
    both = shut.min(axis=-1)
    return {
        **dict(zip(VOWELS, at_most_one(vowel_fit.weights(whole)).T, strict=True)),
        **dict(zip(EXPRESSIONS, moods.T, strict=True)),
        "relaxed": smoothstep(*_SLIGHT_SMILE, fitted[..., 0]) * (1 - moods.sum(axis=-1)).clip(0),
        "blink": both,
        "blinkLeft": shut[..., 0] - both,
        "blinkRight": shut[..., 1] - both,
    }


@cache
def _fits() -> tuple[Fit, Fit]:
    return Fit({name: VISEMES[name] for name in VOWELS}, OPENING), Fit(EXPRESSIONS, MOOD)
