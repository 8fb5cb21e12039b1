"""Drawing rigs with moderngl."""

from puppet.render.camera import Orbit
from puppet.render.context import GL_VERSION, offscreen_stage, opengl_missing
from puppet.render.stage import Stage, View

__all__ = ["GL_VERSION", "Orbit", "Stage", "View", "offscreen_stage", "opengl_missing"]
