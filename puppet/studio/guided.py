"""A row of prompts on the stage, and what the person's face did during each."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from puppet.errors import PuppetError
from puppet.mpeg4 import Floats
from puppet.vision.live import Seat
from puppet.vision.profile import is_restful
from puppet.vision.tuning import Profile

RELAX = "Relax your face, and look at the screen"


def resting_now(seat: Seat) -> Profile:
    profile = seat.reader.as_now()
    assert profile.rest is not None
    if not is_restful(profile.rest):
        raise PuppetError("That is not a resting face. Look at the screen, with open eyes.")
    return profile


class GuidedPass(ABC):
    """The first prompt sets the resting face. The clock stands still while no face is in view."""

    def __init__(self, seat: Seat, prompts: Sequence[str], step_s: float, reads_s: float) -> None:
        """Nothing is measured for `reads_s`, while they read the words."""
        self.before, self.prompts, self._seat = seat.reader.profile, prompts, seat
        self._seconds, self._step_s, self._reads_s = 0.0, step_s, reads_s
        self._poses: list[dict[float, Floats]] = [{} for _ in prompts]  # by time, without gains

    @property
    def number(self) -> int:
        return min(int(self._seconds / self._step_s), len(self.prompts) - 1)

    @property
    def words(self) -> str:
        return self.prompts[self.number]

    @property
    def share(self) -> float:
        """Of the step that is done."""
        return self._seconds / self._step_s - self.number

    @property
    def done(self) -> bool:
        return self._seconds >= self._step_s * len(self.prompts)

    def add(self, faps: Floats, step_s: float) -> None:
        number = self.number
        if self.share * self._step_s > self._reads_s:
            self._poses[number][self._seconds] = faps
        self._seconds += step_s
        if not number and self.number:
            self._seat.reader.profile = replace(resting_now(self._seat), gains={})

    @abstractmethod
    def result(self) -> tuple[Profile, str]:
        """Return the new profile, and what to tell the person."""

    def cancel(self) -> None:
        self._seat.reader.profile = self.before
