"""From pictures to FAPs."""

import puppet.vision.native_libraries  # noqa: F401
from puppet.vision.easing import Easing
from puppet.vision.expression import Face
from puppet.vision.tracker import Tracker

__all__ = ["Easing", "Face", "Tracker"]
