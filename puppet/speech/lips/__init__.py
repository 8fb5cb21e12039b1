"""From a timeline to a moving face, as pure passes."""

from puppet.speech.lips.animation import animate
from puppet.speech.lips.layer import Layer, faded, spoken_over, without_smile

__all__ = ["Layer", "animate", "faded", "spoken_over", "without_smile"]
