"""The recipe: every pass, in order."""

from collections.abc import Iterator

import numpy as np

from puppet.mpeg4 import EXPRESSIONS, Floats, blocks, with_shapes
from puppet.speech.lips.articulation import articulated
from puppet.speech.lips.coarticulation import pulls
from puppet.speech.lips.contacts import contact_shares, on_contacts
from puppet.speech.lips.gestures import GESTURES, gestures
from puppet.speech.lips.glides import with_glides
from puppet.speech.lips.layer import Layer
from puppet.speech.lips.loudness import efforts
from puppet.speech.lips.moods import mood_weights
from puppet.speech.lips.pauses import presence, with_rests
from puppet.speech.timeline import Timeline

BLOCK = 4096  # frames, so that hours of speech need no more working memory than minutes


def animate(timeline: Timeline, t: Floats, block: int = BLOCK) -> Iterator[tuple[slice, Layer]]:
    """Yield the speaking face at these increasing times, which may lie beyond the timeline."""
    pull = pulls(with_rests(with_glides(timeline)))
    mouth_t = on_contacts(timeline, t)
    effort, contacts = efforts(timeline, mouth_t), contact_shares(timeline, mouth_t)
    held, moods, moves = presence(timeline, t), mood_weights(timeline, t), gestures(timeline, t)
    for rows in blocks(len(t), block):
        mouth, visemes = articulated(pull(mouth_t[rows]), effort[rows], contacts[rows])
        named = with_shapes(mouth, np.pad(visemes, ((0, 0), (0, len(EXPRESSIONS)))))
        yield rows, Layer(named, held[rows], moods[rows], moves[rows] @ GESTURES)
