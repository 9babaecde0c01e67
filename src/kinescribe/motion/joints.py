"""The names of the canonical joints, for programs that push frames to `Live`."""

from kinescribe.motion.kinematics.joints import JOINTS

__all__ = ["JOINTS"]
