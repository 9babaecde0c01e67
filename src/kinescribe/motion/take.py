"""What every reader returns: a skeleton and its joints' positions over time, in the file's own terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.joints import Array

MAX_JOINTS = 2000
MAX_HOURS = 12
MIN_FPS, MAX_FPS = 1, 10_000


@dataclass(frozen=True)
class Take:
    names: Sequence[str]
    parents: Sequence[int]
    """Each joint's parent, which comes before it; -1 for a root."""
    times: Array
    """Seconds from the first frame."""
    fps: float
    locate: Callable[[Sequence[int], Array], Array]
    """(joints, frame numbers) to (frames, joints, 3): only what is asked for gets posed."""
    rest: Array | None = None
    """The joints' positions with every rotation at zero, where the format has such a pose."""
    roles: dict[str, int] | None = None
    """Canonical joint to joint number, where the format fixes it."""
    notes: list[str] = field(default_factory=list)

    @property
    def duration(self) -> float:
        return float(self.times[-1]) + 1 / self.fps


def check_rate(fps: float) -> None:
    if not MIN_FPS <= fps <= MAX_FPS:
        raise InputError(f"{fps:g} frames a second is outside {MIN_FPS} to {MAX_FPS}; give the real rate with --fps")


def check_length(frames: int, fps: float) -> None:
    if frames < 2:
        held = "only one frame" if frames == 1 else "no frames"
        raise InputError(f"holds {held}, so there is no motion to describe; export the whole animation")
    if frames / fps > MAX_HOURS * 3600:
        raise InputError(f"is longer than the limit of {MAX_HOURS} hours; split it into shorter takes")


def check_joint_count(joints: int) -> None:
    if joints > MAX_JOINTS:
        raise InputError(f"has more than the limit of {MAX_JOINTS} joints; export the body's joints alone")


def even_times(frames: int, fps: float) -> Array:
    check_rate(fps)
    check_length(frames, fps)
    return np.arange(frames) / fps
