"""Following several people, each in a seat of their own that they keep while they are away."""

import math
from itertools import combinations, permutations

from puppet.vision.keyframes import Locator, PointTracker
from puppet.vision.likeness import Likeness, glimpse
from puppet.vision.pose import unpose
from puppet.vision.search import Search, painted_out
from puppet.vision.shape import Image, Shape
from puppet.vision.soloist import Soloist

_CHECK_EVERY_S = 0.2
_LOYALTY = 0.5  # how much better another seat must fit before a followed face moves to it
_PER_PICTURE_WIDTH = 0.25  # people tend to come back where they were
_ONE_FACE = 0.6  # eye-corner spans within which two trackers have the same face


class Crowd:
    def __init__(self, locator: Locator, seats: int) -> None:
        self._locator, self._search = locator, Search()
        self._trackers: list[PointTracker | None] = [None] * seats
        self._alone = Soloist(locator) if seats == 1 else None
        self._looks = [Likeness() for _ in range(seats)]
        self._places = [(seat + 0.5) / seats for seat in range(seats)]  # across the picture
        self._checked_at = -math.inf

    def update(self, rgb: Image, seconds: float) -> list[Shape | None]:
        """Return the face in each seat. At first, the seats run from the picture's left."""
        if self._alone:
            return [self._alone.update(rgb, seconds)]
        faces = {}
        for tracker in filter(None, self._trackers):
            if (shape := tracker.follow(rgb, seconds)) is not None:
                faces[tracker] = shape
        self._part_twins(rgb, faces)
        known = len(faces)
        if known < len(self._trackers):
            self._look_for_others(rgb, seconds, faces)
        if len(faces) > known or seconds - self._checked_at >= _CHECK_EVERY_S:
            self._seat(rgb, faces)
            self._checked_at = seconds
        self._trackers = [tracker if tracker in faces else None for tracker in self._trackers]
        return [faces[tracker] if tracker else None for tracker in self._trackers]

    def restart(self) -> None:
        """Search afresh, since the frames' geometry has changed. Each person keeps their seat."""
        self._search, self._trackers = Search(), [None] * len(self._trackers)
        self._alone = self._alone and Soloist(self._locator)

    def _part_twins(self, rgb: Image, faces: dict[PointTracker, Shape]) -> None:
        """When one person passes behind another, both trackers end up on the one in front."""
        for pair in combinations(list(faces.items()), 2):
            one, other = (unpose(shape)[0] for _, shape in pair)
            if math.dist(one[3:5], other[3:5]) < _ONE_FACE * max(one.scale, other.scale):
                stranger, _ = max(pair, key=lambda face: self._strangeness(rgb, *face))
                faces.pop(stranger, None)

    def _strangeness(self, rgb: Image, tracker: PointTracker, shape: Shape) -> float:
        return self._looks[self._trackers.index(tracker)].difference(glimpse(rgb, shape))

    def _look_for_others(
        self, rgb: Image, seconds: float, faces: dict[PointTracker, Shape]
    ) -> None:
        views = self._search.views(rgb, seconds)
        rest = painted_out(rgb.copy(), list(faces.values())) if views else rgb
        for view in views:
            while len(faces) < len(self._trackers):
                tracker = PointTracker(self._locator)
                if (found := tracker.find(rest, view, seconds, rgb)) is None or _overlaps(
                    found, faces
                ):
                    break
                faces[tracker], rest = found, painted_out(rest, [found])

    def _seat(self, rgb: Image, faces: dict[PointTracker, Shape]) -> None:
        seen = {tracker: glimpse(rgb, shape) for tracker, shape in faces.items()}
        across = {tracker: shape[:, 0].mean() / rgb.shape[1] for tracker, shape in faces.items()}
        costs = {
            tracker: [
                look.difference(seen[tracker])
                + _PER_PICTURE_WIDTH * (across[tracker] - place) ** 2
                - _LOYALTY * (sitter is tracker)
                for look, place, sitter in zip(
                    self._looks, self._places, self._trackers, strict=True
                )
            ]
            for tracker in faces
        }
        best = min(
            permutations(range(len(self._looks)), len(faces)),
            key=lambda seats: sum(
                own[seat] for own, seat in zip(costs.values(), seats, strict=True)
            ),
        )
        self._trackers = [None] * len(self._looks)
        for tracker, seat in zip(faces, best, strict=True):
            self._trackers[seat], self._places[seat] = tracker, across[tracker]
            self._looks[seat].learn(seen[tracker])


def _overlaps(shape: Shape, faces: dict[PointTracker, Shape]) -> bool:
    new = unpose(shape)[0]
    others = (unpose(other)[0] for other in faces.values())
    return any(
        math.dist(new[3:5], old[3:5]) < 1.5 * _ONE_FACE * max(new.scale, old.scale)
        for old in others
    )
