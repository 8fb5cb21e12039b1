"""Each phone format's sides and signs, relative to Puppet's. docs/links.md gives the evidence.

In Puppet, left is the performer's left. Positive pitch looks down, yaw turns to their left, and
roll tips the crown to their right.
"""

from typing import NamedTuple

from puppet.mpeg4.arkit import ARKIT_NAMES


class Convention(NamedTuple):
    head_signs: tuple[int, int, int]  # pitch, yaw and roll
    eye_signs: tuple[int, int]  # pitch and yaw
    swapped_pairs: tuple[str, ...]  # ARKit's names, without a side, whose Left is the right

    def resolve_name(self, name: str) -> str:
        """Return Puppet's name for a label in this format. It is its own inverse."""
        for side, opposite in (("Left", "Right"), ("Right", "Left")):
            if name.endswith(side) and (stem := name.removesuffix(side)) in self.swapped_pairs:
                return stem + opposite
        return name


_ALL_PAIRS = tuple(name.removesuffix("Left") for name in ARKIT_NAMES if name.endswith("Left"))

LIVE_LINK_PACKET = Convention(head_signs=(-1, 1, 1), eye_signs=(1, -1), swapped_pairs=())
LIVE_LINK_FILE = LIVE_LINK_PACKET._replace(swapped_pairs=("jaw", "mouth"))
IFACIALMOCAP = Convention(
    head_signs=(1, -1, -1), eye_signs=(1, -1), swapped_pairs=(*_ALL_PAIRS, "eye")
)
