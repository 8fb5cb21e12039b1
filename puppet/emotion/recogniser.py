"""Following the energy of a face through onset, apex and offset, and naming each expression."""

import math
from collections import deque
from typing import Protocol

import numpy as np

from puppet.emotion.cues import energy, held
from puppet.emotion.templates import GENERAL, NAMES, adapted
from puppet.mpeg4 import NEUTRAL, EmotionSpan, Floats

HOLD_S = 0.2  # what has not lasted this long is a syllable or a blink
ONSET = 0.15  # the potential energy at which an expression may be named
_KEPT = 0.5  # of that, down to which it lasts
_STIRRING = 0.2  # of that, from which its onset is dated
_SETTLED = 6.0  # kinetic over potential energy, per second squared, below which it is at its apex
_LONGEST_ONSET_S, _OFFSET_S = 1.0, 0.3  # a shorter lapse, or loss of the face, does not end it
_ALIKE, _SURE = 0.6, 0.75  # normalised dot products with a template
_LOYALTY = 0.12  # added to that of the expression being shown
_CHECK_EVERY_S = 0.09
_HIGHER, _SECOND_APEX = 1.15, 2.0  # times the apex's energy, for it to move: at once, and later
_NEVER = -math.inf


class Person(Protocol):
    """Someone whose own expressions have been learned."""

    taught: frozenset[str]
    onset: float

    def name(self, pattern: Floats) -> str: ...

    def likeness(self, pattern: Floats) -> float:
        """Return its normalised dot product with the nearest of their examples."""


class Recogniser:
    def __init__(self, person: Person | None = None) -> None:
        self.person, self.templates = person, GENERAL
        self.emotion, self.potential, self.kinetic = NEUTRAL, 0.0, 0.0
        self.onset = ONSET if person is None else min(person.onset, ONSET)
        self._recent: deque[tuple[float, Floats]] = deque()
        self._calm_at = self._checked_at = self._winked_at = self._seen_at = _NEVER
        self._began_at = self._apex_at = _NEVER
        self._fading_at: float | None = None
        self._apex: Floats = np.zeros(0)

    def update(
        self, seconds: float, cues: Floats | None, winks: bool = False
    ) -> EmotionSpan | None:
        """Take a frame, or None without a face. Return any expression that has just ended."""
        if cues is None:
            self.potential = self.kinetic = 0.0
            self._recent.clear()
            return self._fade(seconds, self._seen_at)
        self._measure(seconds, cues)
        if winks:  # it screws up half the face, and hides what the rest is doing
            self._winked_at = seconds
        if self.potential < _KEPT * self.onset:
            return self._fade(seconds, seconds)
        showing, since = self.emotion != NEUTRAL, seconds - HOLD_S + 1e-6
        due = (
            seconds - self._checked_at > _CHECK_EVERY_S if showing else self.potential > self.onset
        )
        if not due or max(self._recent[0][0], self._winked_at) > since:
            return None
        self._checked_at, pattern = seconds, self._pattern()
        emotion = self._name(pattern) if energy(pattern) > self.onset * _KEPT**showing else NEUTRAL
        if emotion == NEUTRAL:
            # The pattern lags, so a lapse that has passed still shows in it.
            return self._fade(seconds - HOLD_S, seconds)
        if emotion == self.emotion:
            self._fading_at = None
            rising = seconds - self._apex_at < 2 * HOLD_S
            if energy(pattern) > (_HIGHER if rising else _SECOND_APEX) * energy(self._apex):
                self._apex, self._apex_at = pattern, max(seconds - HOLD_S, self._began_at)
            return None
        # A pattern that is still on its way may be any expression's.
        return None if self.kinetic > _SETTLED * self.potential else self._begin(emotion, pattern)

    def finish(self) -> EmotionSpan | None:
        """End the expression that is being shown, and learn from it."""
        if self.emotion == NEUTRAL:
            return None
        end = max(self._seen_at if self._fading_at is None else self._fading_at, self._apex_at)
        ended, number = (
            EmotionSpan(self._began_at, self._apex_at, end, self.emotion),
            NAMES.index(self.emotion),
        )
        if self.templates[number] @ self._apex > _SURE * np.linalg.norm(self._apex):
            self.templates = adapted(self.templates, number, self._apex)
        self.emotion, self._fading_at, self._calm_at = NEUTRAL, None, max(self._calm_at, end)
        return ended

    def _measure(self, seconds: float, cues: Floats) -> None:
        recent, self.potential = self._recent, energy(cues)
        if not recent or self.potential < _STIRRING * self.onset:
            self._calm_at = seconds
        if recent and seconds > self._seen_at:
            self.kinetic = energy(cues - recent[-1][1]) / (seconds - self._seen_at) ** 2
        self._seen_at = seconds
        recent.append((seconds, cues))
        while len(recent) > 2 and recent[1][0] <= seconds - HOLD_S:
            recent.popleft()

    def _pattern(self) -> Floats:
        frames = np.array([cues for _, cues in self._recent])
        times = self._recent[0][0], self._recent[1][0]
        frames[0] += (frames[1] - frames[0]) * np.interp(self._seen_at - HOLD_S, times, (0, 1))
        return held(frames)

    def _name(self, pattern: Floats) -> str:
        alike = self.templates @ pattern / math.sqrt(2 * energy(pattern))
        if self.emotion != NEUTRAL:
            alike[NAMES.index(self.emotion)] += _LOYALTY
        best = int(alike.argmax())
        if self.person is None:
            return NAMES[best] if alike[best] > _ALIKE else NEUTRAL
        untaught = NAMES[best] not in self.person.taught and energy(pattern) > ONSET
        if untaught and alike[best] > max(_SURE, self.person.likeness(pattern)):
            return NAMES[best]
        return self.person.name(pattern)

    def _fade(self, now: float, since: float) -> EmotionSpan | None:
        if self.emotion == NEUTRAL:
            return None
        self._fading_at = since if self._fading_at is None else self._fading_at
        return self.finish() if now - self._fading_at > _OFFSET_S else None

    def _begin(self, emotion: str, pattern: Floats) -> EmotionSpan | None:
        ended, self.emotion, self._apex = self.finish(), emotion, pattern
        self._began_at = max(self._calm_at, self._seen_at - _LONGEST_ONSET_S)
        self._apex_at = max(self._seen_at - HOLD_S, self._began_at)
        return ended
