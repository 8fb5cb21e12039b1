"""The drive of a head whose targets are influence zones, each tied to one FAP."""

from dataclasses import dataclass

import numpy as np

from puppet.avatar.rig import Action, Indices
from puppet.mpeg4 import Floats, Frame, low_level


@dataclass(frozen=True)
class SpanDrive:
    """Each target answers to the part of one channel's value that lies within its span.

    Several targets on one channel bend its path, as a lid must to stay outside the eyeball.
    """

    channels: Indices
    spans: Floats  # targets x (lowest, highest)

    def act(self, pose: Frame) -> Action:
        faps, (low, high) = low_level(pose), self.spans.T
        return Action(np.clip(faps[self.channels], low, high) - np.clip(0, low, high), faps)
