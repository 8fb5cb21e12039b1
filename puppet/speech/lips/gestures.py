"""What the rest of a speaker's head does: nods and brow lifts on stress, and blinks in pauses.

They depend on the timeline alone, so the same speech always moves the same way.
"""

from bisect import bisect
from collections.abc import Callable, Iterator

import numpy as np

from puppet.mpeg4 import AU_PER_DEGREE, FAPU_STEPS, Floats, fap_vector, smoothstep
from puppet.mpeg4.lids import BLINK_S, blink
from puppet.speech.lips.loudness import efforts
from puppet.speech.lips.pauses import phrases
from puppet.speech.phones import VOWELS
from puppet.speech.timeline import Timeline

# The eyes turn against the head, and so stay on the viewer.
_NOD = fap_vector({"head_pitch": 2.6, "pitch_?_eyeball": -2.1}) * AU_PER_DEGREE
_TURN = fap_vector({"head_yaw": 3.5, "yaw_?_eyeball": -3.2}) * AU_PER_DEGREE
_TILT = fap_vector({"head_roll": 2.0}) * AU_PER_DEGREE
_BROWS = fap_vector(
    {
        "raise_?_i_eyebrow": 85,
        "raise_?_m_eyebrow": 90,
        "raise_?_o_eyebrow": 65,
        "close_t_?_eyelid": -60,
    }
)
_LIDS = fap_vector({"close_t_?_eyelid": FAPU_STEPS})
GESTURES = np.array([_NOD, _BROWS, _TURN, _TILT, _LIDS])
_NODS_APART_S, _LIFTS_APART_S, _BLINKS_APART_S, _LONGEST_STARE_S = 0.55, 1.7, 1.2, 4.5
_PAUSE_S = 0.12
_SETTLES_S = 0.15
Curve = Callable[[Floats], Floats]


def gestures(timeline: Timeline, t: Floats) -> Floats:
    """Return how much of each of `GESTURES` there is at each time."""
    stresses, said = _stresses(timeline), phrases(timeline, _PAUSE_S)
    questions = [(end - 0.3, 1.2) for _, end, text in timeline.captions if text.endswith("?")]
    nods = _summed(_nod, _strongest(stresses, _NODS_APART_S), t)
    lifts = _summed(_lift, _strongest(questions + stresses, _LIFTS_APART_S), t)
    shut = _summed(blink, [(start, 1.0) for start in _blinks(said, timeline.seconds)], t)
    # Lines are played one after another, so each starts and ends at rest.
    settled = smoothstep(0, _SETTLES_S, np.minimum(t, timeline.seconds - t))
    moves = np.column_stack([nods, lifts * (1 - shut), *_leans(said, t)]) * settled[:, None]
    return np.column_stack([moves, shut])


def _stresses(timeline: Timeline) -> list[tuple[float, float]]:
    """Return the time and strength of each stressed vowel: loud and long is strong."""
    vowels = [phone[:2] for phone in timeline.phones if phone.name in VOWELS and phone.stressed]
    starts, ends = np.array(vowels).reshape(-1, 2).T
    middles = np.minimum((starts + ends) / 2, starts + 0.08)
    strengths = efforts(timeline, middles) * np.sqrt((ends - starts).clip(0, 0.15) / 0.12)
    return list(zip(middles.tolist(), strengths.tolist(), strict=True))


def _strongest(moments: list[tuple[float, float]], apart_s: float) -> list[tuple[float, float]]:
    kept: list[tuple[float, float]] = []
    for moment in sorted(moments, key=lambda moment: -moment[1]):
        place = bisect(kept, moment)
        if all(
            abs(moment[0] - other) >= apart_s for other, _ in kept[max(place - 1, 0) : place + 1]
        ):
            kept.insert(place, moment)
    return kept


def _nod(since_s: Floats) -> Floats:
    """A small lift, then the dip that lands on the vowel."""
    dip = smoothstep(-0.14, 0.05, since_s) * smoothstep(0.5, 0.05, since_s)
    return dip - 0.35 * smoothstep(-0.4, -0.15, since_s) * smoothstep(0.05, -0.15, since_s)


def _lift(since_s: Floats) -> Floats:
    return smoothstep(-0.22, -0.03, since_s) * smoothstep(0.6, 0.15, since_s)


def _blinks(said: Floats, seconds: float) -> Iterator[float]:
    last = -_BLINKS_APART_S
    for pause in [*said[:, 1].tolist(), np.inf]:
        while min(pause, seconds) - last > _LONGEST_STARE_S + _BLINKS_APART_S:
            last += _LONGEST_STARE_S * (0.75 + 0.25 * np.sin(last * 7))
            yield last
        if pause - last >= _BLINKS_APART_S and pause + BLINK_S < seconds:
            yield (last := pause - 0.04)


def _leans(said: Floats, t: Floats) -> Floats:
    """Each phrase is said with the head turned and tilted a little, and drifting."""
    leans = np.zeros((2, len(t)))
    for start, end in said.tolist():
        near = slice(*np.searchsorted(t, [start - 0.3, end + 0.5]))
        held = smoothstep(start - 0.3, start + 0.6, t[near]) * smoothstep(
            end + 0.5, end - 0.5, t[near]
        )
        phases = np.array([[37.0], [59.0]]) * (end - start)  # as good as random
        leans[:, near] += held * np.sin(phases + np.array([[1.1], [0.8]]) * (t[near] - start))
    return leans


def _summed(curve: Curve, moments: list[tuple[float, float]], t: Floats) -> Floats:
    total = np.zeros(len(t))
    for at, strength in moments:
        near = slice(*np.searchsorted(t, [at - 1, at + 1]))
        total[near] += curve(t[near] - at) * strength
    return total
