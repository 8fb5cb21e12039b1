"""Choosing the frames of a take that show its expression best."""

import numpy as np

from puppet.emotion.cues import cues_of, held
from puppet.emotion.recogniser import HOLD_S
from puppet.mpeg4 import NEUTRAL, ClipData, Example, with_both_contours

FRAMES_A_TAKE = 10
_STEP_S, _NEAR_APEX = 0.1, 0.3  # of the take's highest energy


def example_of(emotion: str, clip: ClipData) -> Example:
    """Return frames round the apex, or from all through a neutral take. It must have a face."""
    t, values = clip.t[clip.face], with_both_contours(clip).values[clip.face]
    ends = np.unique(np.r_[np.flatnonzero(np.diff(t // _STEP_S)), len(t) - 1])
    ends = ends[t[ends] >= min(t[0] + HOLD_S, t[-1])]
    starts = np.searchsorted(t, t[ends] - HOLD_S - 1e-6)
    poses = np.array([held(values[a : b + 1]) for a, b in zip(starts, ends, strict=True)])
    cues = cues_of(poses)
    energies = (cues**2).sum(axis=1)
    wanted = energies >= _NEAR_APEX * energies.max() * (emotion != NEUTRAL)
    # The apex first, and then each time the frame that is least like those so far.
    chosen, unlike = [int(energies.argmax())], np.where(wanted, np.inf, 0)
    while len(chosen) < FRAMES_A_TAKE:
        unlike = np.minimum(unlike, np.linalg.norm(cues - cues[chosen[-1]], axis=1))
        if not unlike.any():
            break
        chosen.append(int(unlike.argmax()))
    return Example(emotion, poses[chosen].round(1))
