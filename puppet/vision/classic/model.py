"""All that the classic tracker has learned."""

from dataclasses import dataclass
from functools import cache

from puppet.mpeg4 import Floats
from puppet.vision.classic.cascade import LOOKS, Step
from puppet.vision.classic.objects.flexible import Textures
from puppet.vision.classic.objects.graph import Bunch
from puppet.vision.gestures import Gestures, learned_gestures
from puppet.vision.learned import learned, learned_array


@dataclass(frozen=True)
class Model:
    filters: Floats  # the sliding window's
    steps: tuple[Step, ...]
    bunch: Bunch
    gestures: Gestures
    textures: Textures


@cache
def learned_model() -> Model:
    return Model(
        learned_array("filters"),
        tuple(learned(Step, f"step{number}") for number in range(len(LOOKS))),
        learned(Bunch, "bunch"),
        learned_gestures(),
        learned(Textures, "textures"),
    )
