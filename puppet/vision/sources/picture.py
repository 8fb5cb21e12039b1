"""What every source yields."""

from typing import NamedTuple

from puppet.vision.shape import Image


class Picture(NamedTuple):
    rgb: Image
    seconds: float  # on the source's own clock, increasing
