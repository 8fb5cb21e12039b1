"""From a user's bare mesh to a rig."""

from puppet.rigging.bare.recipe import rig_head

__all__ = ["rig_head"]
