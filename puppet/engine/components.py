"""What a puppet is made of."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from puppet.avatar import Figure, Rig
from puppet.emotion.recogniser import Recogniser
from puppet.engine.events import FapEvent, Spoke
from puppet.engine.feeds import Feed
from puppet.engine.mixer.emoting import Emoting
from puppet.engine.world import Entity, World
from puppet.mpeg4 import EXPRESSIONS, Floats, Frame
from puppet.speech.lips import Layer

if TYPE_CHECKING:
    from puppet.speech.live import Microphone, Speaker


@dataclass
class Source:
    feed: Feed


@dataclass
class Performance:
    """The newest frame from the source, before weights."""

    frame: Frame = field(default_factory=Frame)


@dataclass
class Weights:
    values: dict[str, float]


@dataclass
class Idle:
    """The motion that takes over when nothing drives the puppet."""

    undriven_s: float = 0.0
    playing_s: float = 0.0
    amount: float = 0.0


@dataclass
class Feeling:
    """The expression that is recognised, and how far a clean one replaces the performer's own."""

    drive: float = 0.0
    recogniser: Recogniser = field(default_factory=Recogniser)
    emoting: Emoting = field(default_factory=Emoting)


@dataclass
class Speaking:
    speaker: Speaker
    layer: Layer = field(default_factory=Layer)
    amount: float = 0.0  # of the layer
    attention: float = 0.0  # how far speaking has stilled the idle motion


@dataclass
class Listening:
    microphone: Microphone
    moves_lips: bool = True
    sound: bytes = b""  # of this turn
    layer: Layer = field(default_factory=Layer)


@dataclass
class Pose:
    """The frame to show: mixed, weighted and limited."""

    frame: Frame = field(default_factory=Frame)


@dataclass
class Body:
    rig: Rig
    figure: Figure | None = None
    mirror: bool = False  # reflects the motion, and never the model


@dataclass
class Directing:
    """What is asked of the puppet by hand."""

    held: Floats = field(default_factory=lambda: np.zeros(len(EXPRESSIONS)))
    shown: Floats = field(default_factory=lambda: np.zeros(len(EXPRESSIONS)))  # follows `held`
    pins: dict[int, float] = field(default_factory=dict)  # values, by channel


@dataclass
class Recording:
    """It is given all that the puppet performs and says."""

    keep: Callable[[FapEvent | Spoke], None]


def spawn_puppet(
    world: World, feed: Feed, weights: Mapping[str, float], rig: Rig | None, mirror: bool = False
) -> Entity:
    """Add a puppet. One with no rig is posed, but not drawn."""
    puppet = world.spawn(Source(feed), Performance(), Idle(), Weights(dict(weights)), Pose())
    if rig is not None:
        world.add(puppet, Body(rig, mirror=mirror))
    return puppet
