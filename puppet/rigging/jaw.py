"""The jaw's hinge, and how much of the skin swings with it."""

from dataclasses import dataclass

import numpy as np

from puppet.mpeg4 import Floats
from puppet.rigging.part import Moves, whole
from puppet.rigging.skin import Skin

# As the jaw opens its hinge slides forward, so it seems to turn about a point below the ear.
_HINGE_DROP = 0.55  # of the way from the top of the ear to its lobe


@dataclass(frozen=True)
class Jaw:
    hinge: Floats
    chin: Floats

    def moves(self, positions: Floats) -> Moves:
        """Return how points fixed to the jaw move as the chin does."""
        _, height, reach = ((positions - self.hinge) / (self.chin - self.hinge)[2]).T
        zero = np.zeros(len(positions))
        return {
            whole("open_jaw"): np.column_stack([zero, -reach, height]),
            whole("thrust_jaw"): np.column_stack([zero, zero, zero + 1]),
            whole("shift_jaw"): np.column_stack([-reach, zero, zero]),
        }


def make_jaw(skin: Skin) -> Jaw:
    hinge = skin.at("10.9") + (skin.at("10.7") - skin.at("10.9")) * _HINGE_DROP
    return Jaw(hinge * (0, 1, 1), skin.at("2.1"))
