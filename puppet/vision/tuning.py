"""What a person can choose about how they are followed."""

from dataclasses import dataclass, field

from puppet.mpeg4 import Example, Floats
from puppet.vision.shape import Shape


@dataclass(frozen=True, eq=False)
class Profile:
    """What is known of one person. Without a resting face, one is learned as they perform."""

    rest: Shape | None = None
    head: tuple[float, float] = (0.0, 0.0)  # the pitch and yaw at which they face their screen
    gains: dict[str, float] = field(default_factory=dict)  # by the names in `FEATURES`
    examples: tuple[Example, ...] = ()  # of their expressions, before gains
    neutral: Floats | None = None  # the FAPs that a phone or another program gives at rest
    neutral_source: str = ""  # phone, vmc, fap or clip, if it is known

    @property
    def is_empty(self) -> bool:
        return self.rest is None and self.neutral is None and not self.examples


@dataclass(frozen=True)
class Tuning:
    smoothing: float = 1.0  # times the usual size of a move that is taken for noise
    linked_blinks: bool = False
    hold: bool = False  # keep the last pose when the face is lost, in place of relaxing
