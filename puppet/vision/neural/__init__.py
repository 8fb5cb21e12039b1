"""Google's face-landmarker networks, run on LiteRT."""

from puppet.vision.neural.locator import NeuralLocator
from puppet.vision.neural.model import NoModelError

__all__ = ["NeuralLocator", "NoModelError"]
