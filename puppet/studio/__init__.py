"""The live studio. Its window is in `puppet.studio.window`, which alone needs a display."""

from puppet.studio.headless import run_headless
from puppet.studio.options import Options
from puppet.studio.session import Session

__all__ = ["Options", "Session", "run_headless"]
