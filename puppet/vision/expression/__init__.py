"""From tracked points to FAPs, relative to the person's own resting face."""

from puppet.vision.expression.reader import Face, FaceReader

__all__ = ["Face", "FaceReader"]
