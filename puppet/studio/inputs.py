"""What can drive the puppets, besides a tracked face: a clip, the demo, or nothing."""

from dataclasses import dataclass

import numpy as np

from puppet.engine import ClipFeed, Feed
from puppet.links import Receiver
from puppet.mpeg4 import ClipData, Frame, low_level
from puppet.studio.demo import demo_clip
from puppet.vision.live import LiveFace

_SETTLES_S, _OUT_OF_STEP_S = 0.5, 3.7


@dataclass(frozen=True)
class Input:
    feeds: list[Feed]  # one for each puppet
    name: str = ""
    live: LiveFace | None = None
    is_demo: bool = False
    link: Receiver | None = None


def playing(clip: ClipData, name: str, repeat: bool) -> Input:
    return Input([ClipFeed(face, repeat) for face in (clip, *clip.others)], name)


def demonstration(faces: int) -> Input:
    clip = demo_clip()
    feeds: list[Feed] = [
        ClipFeed(clip, True, -_OUT_OF_STEP_S * n if n else None) for n in range(faces)
    ]
    return Input(feeds, "a built-in performance", is_demo=True)


def stillness(last: list[Frame], hold: bool = False) -> Input:
    """Nobody performs: each face settles from its last pose, and is left to speech and idling."""
    t, unseen = np.array([0, _SETTLES_S]), np.zeros(2, bool)
    return Input(
        [ClipFeed(ClipData(t, np.outer([1, hold], low_level(pose)), unseen)) for pose in last]
    )
