"""Each step of the classic tracker as a picture, for `puppet inspect` and the studio."""

from puppet.vision.inspection.steps import NO_FACE, Tile, inspect_picture

__all__ = ["NO_FACE", "Tile", "inspect_picture"]
