"""The step from points to FAPs, which every tracker shares."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from puppet.mpeg4 import NAMES, RADIANS_PER_AU, Floats
from puppet.mpeg4.lids import lid_closures, set_lid_closures
from puppet.mpeg4.rotation import EYE_TURNS, HEAD_TURNS
from puppet.mpeg4.units import HEAD_PLACE
from puppet.vision.expression.displacement import face_faps, rest_units
from puppet.vision.expression.front import front_view
from puppet.vision.expression.gaze import Gaze
from puppet.vision.expression.position import Seat
from puppet.vision.expression.ranges import ranged
from puppet.vision.expression.rest import RestLearner
from puppet.vision.mean_face import MEAN_SHAPE
from puppet.vision.pose import HeadPose, repose, unpose
from puppet.vision.shape import POINTS, Shape
from puppet.vision.smoothing import smooth_face, smooth_pose
from puppet.vision.tuning import Profile, Tuning

LEARN_EVERY_S = 0.25
REST_SETTLING_S = 0.2
AWAY_S = 2.0  # after this long without a face, the next one may be someone else's
KEPT_WHILE_AWAY = 0.03
LEAP_SPANS, LEAP_S = 1.0, 0.1  # no head moves so far so soon
RECENT_FRAMES = 15
_MAX_PEOPLE = 4
_USUAL = Tuning()

_GAZE_AND_HEAD = np.r_[EYE_TURNS["l"], EYE_TURNS["r"], HEAD_TURNS, HEAD_PLACE]


@dataclass(frozen=True, eq=False)
class Face:
    """One frame's face."""

    values: Floats  # one for each channel
    pixels: Floats  # one (x, y) for each tracked point

    @cached_property
    def faps(self) -> Mapping[str, float]:
        return dict(zip(NAMES, self.values.tolist(), strict=True))

    @cached_property
    def points(self) -> Mapping[str, tuple[float, float]]:
        return dict(zip(POINTS, zip(*self.pixels.T.tolist(), strict=True), strict=True))


class FaceReader:
    """Reads one person's shapes in order of time. Given no resting face, it learns one."""

    def __init__(self, profile: Profile | None = None, posed: bool = False) -> None:
        self.profile = profile or Profile()
        self._recent: deque[tuple[Shape, tuple[float, float]]] = deque(maxlen=RECENT_FRAMES)
        self._posed, self._learner = posed, RestLearner(posed)
        self._learners = {0: self._learner}
        self._start()

    def switch_person(self, person: int) -> bool:
        """Read another person from now on. Return whether their resting face is still unknown."""
        is_new = person not in self._learners
        self._learner = RestLearner(self._posed) if is_new else self._learners.pop(person)
        self._learners = dict([*self._learners.items(), (person, self._learner)][-_MAX_PEOPLE:])
        self._start()
        return is_new

    def _start(self) -> None:
        self._shown: tuple[HeadPose, Shape] | None = None
        self._read_at = self._learned_at = -math.inf
        self._origin_s = 0.0
        self._rest, self._gaze, self._seat = self.rest, Gaze(), Seat()

    @property
    def rest(self) -> Shape:
        given = self.profile.rest
        return self._learner.face if given is None else given

    def as_now(self) -> Profile:
        """Return the profile in which the face and head rest as they have just been."""
        faces, heads = zip(*self._recent.copy(), strict=True)
        rest = np.column_stack([np.median(faces, axis=0)[:, :2], MEAN_SHAPE[:, 2]])
        pitch, yaw = np.median(heads, axis=0).round().tolist()
        return replace(self.profile, rest=rest, head=(pitch, yaw))

    def study(self, shapes: Iterable[tuple[float, Shape | None]]) -> None:
        """Learn from a recording's opening before reading it, so that its start is right too."""
        for seconds, shape in shapes:
            if shape is not None:
                self.read(shape, seconds)
        self._start()

    def read(self, shape: Shape, seconds: float, tuning: Tuning = _USUAL) -> Face:
        if self._shown is None:
            self._origin_s = seconds
        seconds = round(seconds - self._origin_s, 6)  # so that no timer depends on the clock's zero
        step_s, self._read_at = seconds - self._read_at, seconds
        pose, unposed = unpose(shape)
        if self._shown is None or step_s > AWAY_S or _leapt(self._shown[0], pose, step_s):
            if self._shown is not None:
                self._learner.doubt(KEPT_WHILE_AWAY)
            self._seat, step_s = Seat(), math.inf
        else:
            eased_s = step_s / max(tuning.smoothing, 0.01) ** 2
            pose = smooth_pose(self._shown[0], pose, eased_s)
            unposed = smooth_face(self._shown[1], unposed, eased_s)
        self._shown = pose, unposed

        face = front_view(pose, unposed)
        if self.profile.rest is None and seconds - self._learned_at >= LEARN_EVERY_S:
            self._learner.learn(pose, face, LEARN_EVERY_S)
            self._learned_at = seconds
        self._rest = self.rest + (self._rest - self.rest) * math.exp(-step_s / REST_SETTLING_S)

        moves = face - self._rest
        faps = face_faps(pose, moves, rest_units(self._rest))
        gaze = [a / RADIANS_PER_AU for a in self._gaze.update(moves, lid_closures(faps), step_s)]
        pitch, yaw, *others = self._seat.head_faps(pose, seconds, step_s)
        self._recent.append((face, (pitch, yaw)))
        usual_pitch, usual_yaw = self.profile.head
        faps[_GAZE_AND_HEAD] = *gaze, *gaze, pitch - usual_pitch, yaw - usual_yaw, *others
        faps = ranged(faps, self.profile.gains)
        if tuning.linked_blinks:
            set_lid_closures(faps, lid_closures(faps).max().repeat(2))
        return Face(faps, repose(pose, unposed)[:, :2])


def _leapt(before: HeadPose, now: HeadPose, step_s: float) -> bool:
    """Say whether this must be someone else."""
    return step_s < LEAP_S and math.dist(before[3:], now[3:]) > LEAP_SPANS * max(before[5], now[5])
