"""Avatars: one runtime rig, and how a pose deforms it."""

from puppet.avatar.builtin import load_head
from puppet.avatar.figure import Figure, deform, pose_figure
from puppet.avatar.rig import Rig

__all__ = ["Figure", "Rig", "deform", "load_head", "pose_figure"]
