"""Points on every frame, from a costly locator on a few of them and flow in between."""

from typing import Protocol

from puppet.vision.crop import Square
from puppet.vision.flow import Follower
from puppet.vision.pose import plausible
from puppet.vision.shape import Image, Shape


class Locator(Protocol):
    """What a tracking method supplies: feature points from a picture."""

    @property
    def confidence(self) -> float:
        """Log-odds of the face last found. Below zero, it may be an upside-down one."""

    def find(self, rgb: Image, view: Square, seconds: float) -> Shape | None:
        """Return the largest face in this part of the picture."""

    def refine(self, rgb: Image, near: Shape, seconds: float) -> Shape | None:
        """Return the face that is roughly here, if it still is."""

    def reset(self) -> None:
        """Forget what earlier pictures showed, as after a cut."""


class PointTracker:
    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._follower: Follower | None = None

    def follow(self, rgb: Image, seconds: float) -> Shape | None:
        """Return the face that was found, unless it is lost."""
        assert self._follower is not None
        guess, trusted = self._follower.follow(rgb, seconds)
        if trusted:
            return guess
        shape = self._locator.refine(rgb, guess, seconds)
        if shape is not None and plausible(shape):
            self._follower.restart(rgb, shape, seconds)
            return shape
        self._follower = None
        return None

    def find(self, searched: Image, view: Square, seconds: float, rgb: Image) -> Shape | None:
        """`searched` is the picture, with any faces that are taken painted out."""
        shape = self._locator.find(searched, view, seconds)
        if shape is None or not plausible(shape):
            return None
        self._follower = Follower(rgb, shape, seconds)
        return shape
