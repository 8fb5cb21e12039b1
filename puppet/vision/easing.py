"""What the puppet does when the tracker loses the face, and finds it again."""

import math

from puppet.mpeg4 import Floats, Frame
from puppet.mpeg4.curves import kept_after_loss
from puppet.mpeg4.lids import lid_closures, set_lid_closures
from puppet.vision.expression import Face

RETURN_S = 0.12


class Easing:
    def __init__(self) -> None:
        self._shown = self._left_from = Frame().faps
        self._seen: bool | None = None
        self._changed_at = self._last_at = -math.inf

    def frame(self, face: Face | None, seconds: float, hold: bool = False) -> Frame:
        seen = face is not None
        if seen != self._seen:
            self._seen, self._left_from, self._changed_at = seen, self._shown, self._last_at
        since, self._last_at = seconds - self._changed_at, seconds
        if face is None and hold:
            self._left_from, self._changed_at = _with_eyes_open(self._shown), seconds
            self._shown = self._left_from
        elif face is None:
            self._shown = self._left_from * kept_after_loss(since)
        else:
            self._shown = face.values + (self._left_from - face.values) * max(
                1 - since / RETURN_S, 0
            )
        return Frame(self._shown, face=seen)


def _with_eyes_open(faps: Floats) -> Floats:
    """A face is often lost in a blink, and should not be held in one."""
    faps = faps.copy()
    set_lid_closures(faps, lid_closures(faps).clip(max=0.2))
    return faps
