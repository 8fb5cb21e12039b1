"""Lucas-Kanade flow, which carries a face from one keyframe to the next."""

from puppet.vision.flow.follower import Follower

__all__ = ["Follower"]
