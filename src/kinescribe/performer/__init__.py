"""A procedural performer: synthetic motion whose actions, sides, counts and times are known."""

from kinescribe.performer.bvh import to_bvh
from kinescribe.performer.puppet import Controls, pose

__all__ = ["Controls", "pose", "to_bvh"]
