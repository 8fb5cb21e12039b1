"""The first performer's emotions: who they are recognised as, and what they have been of late."""

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from puppet.emotion.recogniser import Recogniser
from puppet.engine import Feeling
from puppet.mpeg4 import Example, Floats
from puppet.studio.jobs import Job, Jobs
from puppet.vision.expression.ranges import shown_examples
from puppet.vision.tuning import Profile

if TYPE_CHECKING:
    from puppet.emotion.personal import Personal, Report

HISTORY_S = 8.0


class Moment(NamedTuple):
    seconds: float
    potential: float
    kinetic: float
    emotion: str


@dataclass(frozen=True)
class Learned:
    person: Personal
    report: Report
    places: Floats  # of the examples on their map


class EmotionDesk:
    def __init__(self, jobs: Jobs) -> None:
        self.feeling, self.history = Feeling(), deque[Moment]()
        self.examples: list[Example] = []
        self.learned: Learned | None = None
        self._jobs, self._profile = jobs, Profile()
        self._job: Job | None = None

    def update(self, profile: Profile, now: float) -> None:
        if profile is not self._profile:
            self._meet(profile)
        recogniser = self.feeling.recogniser
        self.history.append(
            Moment(now, recogniser.potential, recogniser.kinetic, recogniser.emotion)
        )
        while self.history[0].seconds < now - HISTORY_S:
            self.history.popleft()

    def _meet(self, profile: Profile) -> None:
        self._profile, self.examples = profile, shown_examples(profile)
        self._jobs.forget(self._job)
        self._use(None)
        if examples := self.examples:
            self._job = self._jobs.start("", lambda: _learned(examples), self._use)

    def _use(self, learned: Learned | None) -> None:
        self.learned, self.feeling.recogniser = (
            learned,
            Recogniser(learned.person if learned else None),
        )


def _learned(examples: list[Example]) -> Learned:
    from puppet.emotion.personal import Personal, report

    person = Personal(examples)
    return Learned(person, report(examples), person.map.embedding_)
