"""The two papers' tracker, which needs no download and no neural network."""

from puppet.vision.classic.locator import ClassicLocator

__all__ = ["ClassicLocator"]
