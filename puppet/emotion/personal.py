"""One person's own expressions: recognising them, mapping them, and how well that goes."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from puppet.emotion.classifier import PersonalClassifier, dealt
from puppet.emotion.cues import CUES, cues_of, energy
from puppet.emotion.dlle import DLLE
from puppet.emotion.recogniser import ONSET
from puppet.mpeg4 import NEUTRAL, Example, Floats

_ONSET_SHARE, _LEAST_ONSET = 0.4, 0.1 * ONSET  # of their faintest expression
_NOISE = 0.12  # in cues. A root would make much of less
_SAME = 0.1  # a pattern that is this near to the last one has its name
_MAPS = [(segments, reg) for segments in (8, 10, 14, 20) for reg in (1e-4, 1e-3, 1e-2)]


class Personal:
    def __init__(self, examples: Sequence[Example]) -> None:
        rows = [cues_of(example.poses) for example in examples]
        counts = [len(each) for each in rows]
        self.labels = np.repeat([example.emotion for example in examples], counts)
        self.taught, self._cues = frozenset(self.labels.tolist()), np.vstack(rows)
        # Rest is neutral, whether or not that was taught.
        self.classifier = PersonalClassifier().fit(
            _softened(np.vstack([self._cues, np.zeros(len(CUES))])),
            [*self.labels, NEUTRAL],
            np.repeat([*range(len(rows)), self._first_neutral(examples)], [*counts, 1]),
        )
        energies = [
            np.percentile([energy(row) for row in self._cues[self.labels == emotion]], 25)
            for emotion in self.taught - {NEUTRAL}
        ]
        self.onset = max(_ONSET_SHARE * float(min(energies)), _LEAST_ONSET)
        self._last = np.full(len(CUES), math.inf), NEUTRAL

    def name(self, pattern: Floats) -> str:
        if math.dist(pattern, self._last[0]) > _SAME:
            self._last = pattern, str(self.classifier.predict(_softened(pattern[None]))[0])
        return self._last[1]

    def likeness(self, pattern: Floats) -> float:
        lengths = np.linalg.norm(self._cues, axis=1) * np.linalg.norm(pattern)
        return float((self._cues @ pattern / (lengths + 1e-9))[self.labels != NEUTRAL].max())

    @cached_property
    def map(self) -> DLLE:
        """The examples in two dimensions, by the settings that best keep expressions apart."""
        maps = [DLLE(n_segments=n, reg=reg).fit(self._cues) for n, reg in _MAPS]
        kinds = [self.labels == emotion for emotion in sorted(self.taught)]

        def least_gap(dlle: DLLE) -> float:
            middles = np.array([dlle.embedding_[kind].mean(axis=0) for kind in kinds])
            return float(pdist(middles).min(initial=math.inf))

        return max(maps, key=least_gap)

    @staticmethod
    def _first_neutral(examples: Sequence[Example]) -> int:
        return next((n for n, each in enumerate(examples) if each.emotion == NEUTRAL), -1)


def _softened(cues: Floats) -> Floats:
    return cues * abs(cues) / (abs(cues) + _NOISE)


@dataclass(frozen=True)
class Report:
    """How takes were named by a classifier that had not seen them."""

    takes: dict[str, int]  # of each expression
    right: int
    confusions: dict[tuple[str, str], int]  # by what was shown, and what it was taken for

    @property
    def tested(self) -> int:
        return self.right + sum(self.confusions.values())

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tested if self.tested else None

    def __str__(self) -> str:
        lines = [f"Learned from {sum(self.takes.values())} takes of {', '.join(self.takes)}."]
        if self.tested:
            lines += [f"Takes left out: {self.right} of {self.tested} right ({self.accuracy:.0%})."]
            lines += [
                f"{shown.capitalize()} was taken for {named}{f' {count} times' * (count > 1)}."
                for (shown, named), count in self.confusions.items()
            ] or ["None was confused with another."]
        if single := [emotion for emotion, count in self.takes.items() if count == 1]:
            lines += [f"Accuracy cannot be measured with only one take of {', '.join(single)}."]
        return "\n".join(lines)


def report(examples: Sequence[Example]) -> Report:
    shown = np.array([example.emotion for example in examples])
    folds, answers = dealt(shown, np.arange(len(shown))), Counter[tuple[str, str]]()
    for fold in np.unique(folds[folds >= 0]):
        person = Personal([e for e, own in zip(examples, folds, strict=True) if own != fold])
        for left_out in (examples[n] for n in np.flatnonzero(folds == fold).tolist()):
            votes = Counter(
                person.name(row) if energy(row) > min(person.onset, ONSET) else NEUTRAL
                for row in cues_of(left_out.poses)
            )
            answers[left_out.emotion, votes.most_common(1)[0][0]] += 1
    confusions = {pair: count for pair, count in answers.most_common() if pair[0] != pair[1]}
    right = answers.total() - sum(confusions.values())
    return Report(dict(Counter(shown.tolist())), right, confusions)
