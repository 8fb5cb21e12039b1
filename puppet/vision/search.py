"""When and where to look for a face while there is none, so that an empty room costs little."""

from itertools import count

import cv2
import numpy as np

from puppet.vision.crop import Square, whole_picture
from puppet.vision.pose import unpose
from puppet.vision.shape import Image, Shape

# The shares of the picture that a cut changes in one frame, and that a newcomer changes in all.
CUT, STIR = 0.2, 0.02
CHANGED_LEVELS = 24
# The waits between searches grow from the first of each pair, since most faces come straight back.
STIR_WAIT_S, STILL_WAIT_S, GROWING_S = (0.03, 0.13), (0.15, 0.4), 1.0
CLOSER_EVERY_S = 0.35
_THUMBNAIL = (40, 30)
_ZOOM = 0.62  # of the picture's shorter side


class Search:
    def __init__(self) -> None:
        self._searched: np.ndarray | None = None
        self._last: np.ndarray = np.zeros(0)
        self._began_at = self._searched_at = self._closer_at = 0.0
        self._restless = False  # the last frame was unlike the one before it
        self._turns = count()

    def views(self, rgb: Image, seconds: float) -> list[Square]:
        """Return the squares to search in this picture, if any."""
        height, width = rgb.shape[:2]
        thumbnail = make_thumbnail(rgb)
        if self._searched is None:
            self._searched = self._last = thumbnail
            self._began_at = self._searched_at = self._closer_at = seconds
            return [whole_picture(rgb), *_closer(width, height)]  # a photo has no later frame
        # A picture that never stops changing, such as a shaken camera's, is not cut after cut.
        was_restless, self._restless = self._restless, is_scene_cut(self._last, thumbnail)
        self._last = thumbnail
        if was_restless or not self._restless:
            waits = STIR_WAIT_S if _changed(thumbnail, self._searched) > STIR else STILL_WAIT_S
            wait = np.interp(seconds - self._began_at, (0, GROWING_S), waits)
            if seconds - self._searched_at < wait:
                return []
        self._searched, self._searched_at = thumbnail, seconds
        if seconds - self._closer_at < CLOSER_EVERY_S:
            return [whole_picture(rgb)]
        self._closer_at, closer = seconds, _closer(width, height)
        return [whole_picture(rgb), closer[next(self._turns) % len(closer)]]


def painted_out(rgb: Image, shapes: list[Shape]) -> Image:
    """Cover faces in place, so that a locator finds the next."""
    for pose, _ in map(unpose, shapes):
        centre = round(pose.x), round(pose.y)
        axes = round(0.85 * pose.scale), round(1.15 * pose.scale)
        cv2.ellipse(rgb, centre, axes, -np.degrees(pose.roll), 0, 360, (110,) * 3, -1)
    return rgb


def make_thumbnail(rgb: Image) -> np.ndarray:
    return cv2.resize(rgb, _THUMBNAIL)


def is_scene_cut(thumbnail: np.ndarray, next_thumbnail: np.ndarray) -> bool:
    return _changed(next_thumbnail, thumbnail) > CUT


def _changed(thumbnail: np.ndarray, before: np.ndarray) -> float:
    return np.count_nonzero(cv2.absdiff(thumbnail, before) > CHANGED_LEVELS) / thumbnail.size


def _closer(width: int, height: int) -> list[Square]:
    """Return views in which a far face is large enough to find, likeliest first."""
    short = min(width, height)
    side = short * _ZOOM
    places = [(0.5, 0.33), (0.28, 0.33), (0.72, 0.33), (0.5, 0.66), (0.28, 0.66), (0.72, 0.66)]
    return [Square(width / 2, height / 2, short)] + [
        Square(width * x, height * y, side) for x, y in places
    ]
