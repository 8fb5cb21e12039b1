"""The entity system that hosts puppets, and the loop that runs it."""

from puppet.engine.clocks import stepped_clock, wall_clock
from puppet.engine.components import (
    Body,
    Directing,
    Feeling,
    Listening,
    Performance,
    Pose,
    Recording,
    Source,
    Speaking,
    Weights,
    spawn_puppet,
)
from puppet.engine.events import FapEvent, SourceFailed, Spoke
from puppet.engine.feeds import ClipFeed, Feed
from puppet.engine.loop import posed_bodies, run
from puppet.engine.world import Entity, World

__all__ = [
    "Body",
    "ClipFeed",
    "Directing",
    "Entity",
    "FapEvent",
    "Feed",
    "Feeling",
    "Listening",
    "Performance",
    "Pose",
    "Recording",
    "Source",
    "SourceFailed",
    "Speaking",
    "Spoke",
    "Weights",
    "World",
    "posed_bodies",
    "run",
    "spawn_puppet",
    "stepped_clock",
    "wall_clock",
]
