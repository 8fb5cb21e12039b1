"""Following the one person who is performing, and not whoever is behind them."""

import math
from collections.abc import Callable

from puppet.vision.crop import Square, whole_picture
from puppet.vision.keyframes import Locator, PointTracker
from puppet.vision.pose import HeadPose, unpose
from puppet.vision.search import Search, painted_out
from puppet.vision.shape import Image, Shape

LARGER = 1.35  # a face this many times the size of another is someone nearer
WAITS_FOR_RETURN_S = 2.0  # before a smaller face elsewhere takes over from a lost one
LOOKS_AROUND_EVERY_S = 0.5
NEAR = 0.16  # eye-corner span over the picture's shorter side: nobody can sit much nearer


class Soloist:
    def __init__(self, locator: Locator) -> None:
        self._locator, self._search = locator, Search()
        self._tracker: PointTracker | None = None
        self._pose = HeadPose(0, 0, 0, 0, 0, 0)  # as of the last look round
        self._size_when_lost = 0.0
        self._seen_at = self._looked_at = -math.inf

    def update(self, rgb: Image, seconds: float) -> Shape | None:
        shape = self._tracker.follow(rgb, seconds) if self._tracker else None
        if shape is None:
            shape = self._find(rgb, seconds)
        elif seconds - self._looked_at >= LOOKS_AROUND_EVERY_S:
            self._looked_at, self._pose = seconds, unpose(shape)[0]
            shape = self._nearest(rgb, seconds, shape)
        if shape is not None:
            self._seen_at = seconds
        return shape

    def _find(self, rgb: Image, seconds: float) -> Shape | None:
        lost, waiting = self._pose, seconds - self._seen_at < WAITS_FOR_RETURN_S
        if self._tracker:
            self._tracker, self._search, self._size_when_lost = None, Search(), lost.scale

        def may_be_them(new: HeadPose) -> bool:
            in_their_place = math.hypot(new.x - lost.x, new.y - lost.y) < lost.scale
            return not waiting or in_their_place or new.scale * LARGER > lost.scale

        for view in self._search.views(rgb, seconds):
            if (shape := self._take(rgb, rgb, view, seconds, may_be_them)) is not None:
                return shape
        return None

    def _nearest(self, rgb: Image, seconds: float, shape: Shape) -> Shape:
        """Only a far face, or one smaller than the last, pays for a search."""
        size = self._pose.scale
        if size > max(NEAR * min(rgb.shape[:2]), self._size_when_lost / LARGER):
            return shape
        rest, view = painted_out(rgb.copy(), [shape]), whole_picture(rgb)
        nearer = self._take(rest, rgb, view, seconds, lambda new: new.scale > size * LARGER)
        return shape if nearer is None else nearer

    def _take(
        self,
        searched: Image,
        rgb: Image,
        view: Square,
        seconds: float,
        wanted: Callable[[HeadPose], bool],
    ) -> Shape | None:
        tracker = PointTracker(self._locator)
        shape = tracker.find(searched, view, seconds, rgb)
        if shape is None or not wanted(pose := unpose(shape)[0]):
            return None
        self._tracker, self._pose, self._looked_at = tracker, pose, seconds
        return shape
