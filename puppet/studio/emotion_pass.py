"""The guided minute in which a person shows each expression twice."""

from dataclasses import replace

import numpy as np

from puppet.emotion.cues import cues_of, energy
from puppet.emotion.lessons import example_of
from puppet.emotion.recogniser import ONSET
from puppet.errors import PuppetError
from puppet.mpeg4 import NEUTRAL, ClipData
from puppet.studio.guided import RELAX, GuidedPass
from puppet.vision.live import Seat
from puppet.vision.tuning import Profile

_WORDS = {
    "happy": "happy", "sad": "sad", "surprise": "surprised",
    "angry": "angry", "fear": "afraid", "disgust": "disgusted",
}  # fmt: skip
STEPS = (
    *((emotion, f"Look {word}, and hold it") for emotion, word in _WORDS.items()),
    (NEUTRAL, "With a plain face, count aloud"),
    *((emotion, f"Once more: {word}") for emotion, word in reversed(_WORDS.items())),
    (NEUTRAL, "With a plain face, look around"),
)
STEP_S, READS_S = 4.0, 1.8
_SEEN = 0.15 * ONSET


class EmotionPass(GuidedPass):
    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, [RELAX, *(words for _, words in STEPS)], STEP_S, READS_S)

    def result(self) -> tuple[Profile, str]:
        examples = []
        for (emotion, _), poses in zip(STEPS, self._poses[1:], strict=True):
            t, values = np.array([*poses]), np.array([*poses.values()])
            example = example_of(emotion, ClipData(t, values, np.ones(len(t), bool)))
            # A step that was skipped would teach that a plain face is this expression.
            if emotion == NEUTRAL or max(map(energy, cues_of(example.poses))) > _SEEN:
                examples.append(example)
        unseen = [emotion for emotion in _WORDS if emotion not in {e.emotion for e in examples}]
        if len(unseen) == len(_WORDS):
            raise PuppetError("Puppet saw no expression. Try again, and make each one larger.")
        profile = replace(
            self._seat.reader.profile, gains=self.before.gains, examples=tuple(examples)
        )
        missed = f" Puppet did not see {', '.join(unseen)}." if unseen else ""
        return profile, f"Your expressions are learned.{missed}"
