"""The shapes that viewers check: lips together on p, b and m, and on the teeth for f and v."""

import numpy as np

from puppet.mpeg4 import Floats, smoothstep
from puppet.mpeg4.contacts import LIP_ON_TEETH, LIPS_MEET
from puppet.speech.lips.pauses import distances
from puppet.speech.phones import VISEME_OF
from puppet.speech.timeline import Timeline

CONTACTS = (LIP_ON_TEETH, LIPS_MEET)  # the later wins
# The share of a phone, at its end, that is the puff of air after the lips have parted.
_RELEASE = {"P": 0.3, "B": 0.15}
_TRAVELS_S = 0.065


def _held(timeline: Timeline, viseme: int) -> Floats:
    spans = [
        (start, end - (end - start) * _RELEASE.get(name, 0.1))
        for start, end, name, _ in timeline.phones
        if VISEME_OF[name] == viseme
    ]
    return np.array(spans).reshape(-1, 2)


def on_contacts(timeline: Timeline, t: Floats) -> Floats:
    """Move the time nearest to each contact into it, so that no frame rate steps over one."""
    moved, between = t.copy(), (t[1:] + t[:-1]) / 2
    for viseme in CONTACTS:
        held = _held(timeline, viseme)
        nearest = np.searchsorted(between, held.mean(1))
        moved[nearest] = t[nearest].clip(*held.T)
    return moved


def contact_shares(timeline: Timeline, t: Floats) -> Floats:
    """Return times x `CONTACTS`: 1 while it is held, and less as the lips travel."""
    on_teeth, meet = (distances(_held(timeline, viseme), t) for viseme in CONTACTS)
    shares = smoothstep(_TRAVELS_S, 0, np.column_stack([on_teeth, meet]))
    shares[:, 1] *= (on_teeth > 0) | (meet == 0)  # the m of "comfy" gives way to the f
    return shares
