"""Learning a person's resting face while they perform.

Each point rests at the weighted median of where it has been. A moment counts for more when the
face looks at rest: to the front, unsmiling, lips together, and of a build that faces have.
"""

import math

import numpy as np

from puppet.mpeg4 import Floats
from puppet.vision.expression.relax import relax
from puppet.vision.expression.signs import AMONG_PEOPLE, GROUP_OF_ROW, GROUPS, WITHIN_ONE, likeness
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.pose import HeadPose
from puppet.vision.shape import POINTS, Shape, rows

SAMPLES = 64
HALF_LIFE_S = 40.0
UNLIKELY = 0.002  # nobody rests like this: shut eyes are shut, however long they stay so
STRANGE_VOTE = 0.15  # what a sample counts for when it is far from the rest learned so far
FRONT_RADIANS = 0.3
_LIDS = GROUPS.index("lids")
_UPPER_LIDS, _LOWER_LIDS = rows("3.1"), rows("3.3")


class RestLearner:
    def __init__(self, posed: bool) -> None:
        """`posed` says that the person means to show their resting face."""
        self._posed = posed
        # Sample 0 is always the mean face, with a vote that counts only while there is no other.
        self._faces = np.tile(MEAN_SHAPE[:, :2, None], SAMPLES)
        self._votes = np.zeros((len(GROUPS), SAMPLES))
        self.face: Shape = MEAN_SHAPE

    def learn(self, pose: HeadPose, face: Shape, step_s: float) -> None:
        """Take one sample, `step_s` after the last."""
        relaxed, calm = relax(face, self._posed)
        calm *= math.exp(-(pose.pitch**2 + pose.yaw**2) / FRONT_RADIANS**2) + 0.01
        likely = likeness(relaxed, MEAN_SHAPE, AMONG_PEOPLE)
        if not self._posed:
            likely[likely < UNLIKELY] = 0
            if _lid_gap(relaxed) > _lid_gap(MEAN_SHAPE):  # large eyes are rare, but they rest so
                likely[_LIDS] = max(likely[_LIDS], UNLIKELY)
        # A held frown is far from the rest that came before it, and so is slow to replace it.
        familiar = STRANGE_VOTE + (1 - STRANGE_VOTE) * likeness(relaxed, self.face, WITHIN_ONE)

        self.doubt(0.5 ** (step_s / HALF_LIFE_S))
        self._votes[:, 0] = np.finfo(float).tiny
        weakest = 1 + self._votes[:, 1:].argmin(axis=1)  # each group gives up a sample of its own
        self._votes[np.arange(len(GROUPS)), weakest] = calm * likely * familiar
        self._faces[np.arange(len(POINTS)), :, weakest[GROUP_OF_ROW]] = relaxed[:, :2]
        places = self._faces.reshape(-1, SAMPLES)
        median = weighted_median(places, self._votes[GROUP_OF_ROW.repeat(2)]).reshape(-1, 2)
        self.face = np.column_stack([median, MEAN_SHAPE[:, 2]])

    def doubt(self, kept: float) -> None:
        """Weaken all that has been learned, so that new samples overrule it sooner."""
        self._votes *= kept


def _lid_gap(face: Shape) -> float:
    return float((face[_UPPER_LIDS, 1] - face[_LOWER_LIDS, 1]).min())


def weighted_median(values: Floats, votes: Floats) -> Floats:
    """Return the median of each row."""
    starts = np.arange(0, values.size, values.shape[1])
    order = values.argsort(axis=1) + starts[:, None]
    running = votes.take(order).cumsum(axis=1)
    return values.take(order.take(starts + (running >= running[:, -1:] / 2).argmax(axis=1)))
