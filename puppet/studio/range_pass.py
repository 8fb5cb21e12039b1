"""The short guided pass that finds a person's resting face, and how far each feature goes."""

from dataclasses import replace

from puppet.studio.guided import RELAX, GuidedPass
from puppet.vision.expression.ranges import gain_for
from puppet.vision.live import Seat
from puppet.vision.tuning import Profile

STEPS = {
    "jaw": "Open your mouth wide",
    "smile": "Give your biggest smile",
    "pucker": "Purse your lips, as for a kiss",
    "brows_up": "Raise your eyebrows",
    "brows_down": "Frown",
    "blink": "Shut your eyes for a count of three",
}
FEATURE_NAMES = {
    "jaw": "an open mouth", "smile": "a smile", "pucker": "pursed lips",
    "brows_up": "raised eyebrows", "brows_down": "a frown", "blink": "shut eyes",
}  # fmt: skip
STEP_S, READS_S = 2.8, 1.2


class RangePass(GuidedPass):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, [RELAX, *STEPS.values()], STEP_S, READS_S)

    def result(self) -> tuple[Profile, str]:
        steps = zip(STEPS, self._poses[1:], strict=True)
        gains = {name: gain_for(name, [*poses.values()]) for name, poses in steps}
        found = {name: gain for name, gain in gains.items() if gain is not None}
        unseen = [FEATURE_NAMES[name] for name in gains if name not in found]
        missed = f" Puppet did not see {', '.join(unseen)}." if unseen else ""
        return replace(self._seat.reader.profile, gains=found), f"Your ranges are set.{missed}"
