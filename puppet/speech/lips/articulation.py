"""From the pull of each viseme on each part of the mouth, to FAPs."""

import numpy as np
from numpy.typing import ArrayLike

from puppet.mpeg4 import CHANNELS, NAMES, VISEMES, Floats
from puppet.mpeg4.contacts import LIP_ON_TEETH
from puppet.mpeg4.lips import (
    CORNER_HEIGHT,
    CORNER_WIDTH,
    JAW,
    LIP_OPENING,
    LIP_PUSH,
    beyond_jaw,
    with_jaw,
)
from puppet.speech.lips.coarticulation import PARTS
from puppet.speech.lips.contacts import CONTACTS

_SHAPES = np.array([np.zeros(len(CHANNELS)), *VISEMES.values()])
_CHANNELS_OF: dict[str, ArrayLike] = {
    "jaw": [JAW],
    "lips": LIP_OPENING,
    "rounding": np.r_[CORNER_WIDTH.ravel(), CORNER_HEIGHT.ravel(), LIP_PUSH],
    "tongue": [number for number, name in enumerate(NAMES) if "tongue" in name],
}
# Parts x visemes x channels, with the lips relative to where the jaw takes them.
_MOVES = np.array(
    [beyond_jaw(_SHAPES) * np.isin(range(len(CHANNELS)), _CHANNELS_OF[part]) for part in PARTS]
)
_JAW_HELPS = 0.7  # the lips do the rest of a contact, over a jaw that stays a little open
_OPEN_VISEMES = np.array([name in ("kk", "nn", "aa", "e", "oh") for name in VISEMES])


def articulated(pulls: Floats, efforts: Floats, contacts: Floats) -> tuple[Floats, Floats]:
    """Return the mouth's FAPs at each time, and the visemes' weights for avatars with their own."""
    shares = pulls / np.maximum(pulls.sum(2, keepdims=True), 1e-300)
    faps = np.tensordot(shares, _MOVES, 2)
    faps[:, JAW] *= efforts
    weights = shares[:, :3, 1:].mean(1) * np.where(_OPEN_VISEMES, efforts[:, None].clip(0, 1), 1)
    for viseme, share in zip(CONTACTS, contacts.T, strict=True):
        faps[:, JAW] += (_SHAPES[viseme, JAW] - faps[:, JAW]) * share * _JAW_HELPS
    faps = with_jaw(faps)
    for viseme, share in zip(CONTACTS, contacts.T[..., None], strict=True):
        # Lips can meet while round, but the lower one must draw back to reach the teeth.
        held = np.r_[LIP_OPENING, LIP_PUSH[1]] if viseme == LIP_ON_TEETH else LIP_OPENING
        faps[:, held] += (_SHAPES[viseme, held] - faps[:, held]) * share
        weights += (np.eye(len(VISEMES))[viseme - 1] - weights) * share
    return faps, weights
