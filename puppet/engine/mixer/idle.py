"""What a head does when nothing drives it: it breathes, blinks and looks about.

It depends on time alone, so a clip renders the same way twice.
"""

import math
import random

from puppet.mpeg4 import AU_PER_DEGREE, FAPU_STEPS, Floats, fap_vector, smoothstep
from puppet.mpeg4.lids import blink

_BREATH_S, _BLINK_EVERY_S, _GLANCE_EVERY_S = 4.2, 3.6, 2.3
_EYES_TURN_S, _HEAD_TURN_S = 0.09, 0.9
_HEAD_SHARE = 0.3  # of each glance, which the head takes over from the eyes


def idle_faps(seconds: float) -> Floats:
    breath = (1 - math.cos(math.tau * seconds / _BREATH_S)) / 2
    (eye_yaw, eye_pitch), (yaw, pitch) = (_glance(seconds, s) for s in (_EYES_TURN_S, _HEAD_TURN_S))
    degrees = {
        "head_yaw": _HEAD_SHARE * yaw,
        "head_pitch": _HEAD_SHARE * pitch - 0.8 * breath,
        "head_roll": 1.1 * math.sin(seconds / 1.9),
        "yaw_?_eyeball": eye_yaw - _HEAD_SHARE * yaw,
        "pitch_?_eyeball": eye_pitch - _HEAD_SHARE * pitch,
    }
    others = {"head_y": 30 * breath, "close_t_?_eyelid": FAPU_STEPS * _blink(seconds)}
    return fap_vector(degrees) * AU_PER_DEGREE + fap_vector(others)


def _blink(seconds: float) -> float:
    number, within = divmod(seconds, _BLINK_EVERY_S)
    since = within - random.Random(number).uniform(0.6, _BLINK_EVERY_S - 0.4)
    return blink(since)


def _glance(seconds: float, turn_s: float) -> tuple[float, float]:
    """Return the degrees of yaw and pitch. Every other glance is back at the viewer."""

    def aim(number: float) -> complex:
        chance = random.Random(number)
        return complex(chance.choice((-1, 1)) * chance.uniform(6, 15), chance.uniform(-5, 5)) * (
            1 - number % 2
        )

    number, within = divmod(seconds, _GLANCE_EVERY_S)
    since = within - random.Random(-number - 0.5).uniform(0.2, _GLANCE_EVERY_S - _HEAD_TURN_S)
    now = aim(number - 1) + (aim(number) - aim(number - 1)) * smoothstep(0, turn_s, since)
    return now.real, now.imag
