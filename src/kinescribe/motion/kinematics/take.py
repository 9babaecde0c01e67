"""What every reader returns: a skeleton and its joints' positions over time, in the file's own terms."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_length, check_rate

Space = Literal["world", "from the hips", "pixels", "fractions of a picture"]
SidesFrom = Literal["file", "facing", "nothing"]
PICTURES = ("pixels", "fractions of a picture")


@dataclass(frozen=True)
class Take:
    names: Sequence[str]
    parents: Sequence[int]
    """Each joint's parent, which comes before it; -1 for a root."""
    times: Array
    """Seconds from the clip's first frame."""
    fps: float
    locate: Callable[[Sequence[int], Array], Array]
    """(joints, frame numbers) to a new (frames, joints, 3) in double precision. Only that gets posed."""
    rest: Array | None = None
    """The joints' positions with every rotation at zero, where the format has such a pose."""
    orient: Callable[[int, Array], tuple[Array, Array]] | None = None
    """(joint, frame numbers) to the joint's axes as columns: at rest, (3, 3), and in those frames, (frames, 3, 3)."""
    roles: dict[str, int] | None = None
    """Canonical joint to joint number, for loose points. None for a hierarchy, whose shape tells."""
    notes: list[str] = field(default_factory=list)
    clip: str | None = None
    """Takes with the same clip are performers in one scene."""
    performer: str | None = None
    space: Space = "world"
    up: str | None = None
    """The up axis, if anything but the body tells: one of `readers.UP_AXES`."""
    up_from: Literal["habit", "file", "user"] = "habit"
    """A format's habit is a hint. What the file or its format states is believed, unless the body belies it."""
    metres_per_unit: float | None = None
    sides_are_labelled: bool = False
    """The roles' left and right are true even if the axes mirror them."""
    sides_from: SidesFrom = "file"
    """What told a body's left from its right, where its markers were identified by geometry."""
    animated: frozenset[int] | None = None
    """The joints that the clip moves, where a scene holds more than it moves."""
    bones: frozenset[int] | None = None
    """The joints that a scene marks as bones."""
    frame_numbers: Array | None = None
    """The user's own, where they don't count rows from zero."""
    comes_and_goes: bool = False
    """One of several performers, with frames only while present. The first may be late."""

    @property
    def duration(self) -> float:
        return float(self.times[-1]) + 1 / self.fps

    def frames_between(self, start: float, end: float) -> tuple[int, int]:
        """The first and last frame of those seconds, in the user's own numbering."""
        first, stop = np.searchsorted(self.times, np.array([start, end]) - 0.5 / self.fps)
        first, last = np.minimum([first, max(stop - 1, first)], len(self.times) - 1)
        numbers = self.frame_numbers
        return (int(first), int(last)) if numbers is None else (int(numbers[first]), int(numbers[last]))

    def frames_at(self, seconds: Array) -> Array:
        """The nearest frames, in the user's own numbering."""
        rows = np.minimum(np.searchsorted(self.times, seconds - 0.5 / self.fps), len(self.times) - 1)
        return np.asarray(rows if self.frame_numbers is None else self.frame_numbers[rows]).astype(int)


def ancestors(parents: Sequence[int], joints: Iterable[int]) -> set[int]:
    found: set[int] = set()
    for joint in joints:
        while (joint := parents[joint]) >= 0 and joint not in found:
            found.add(joint)
    return found


def with_descendants(parents: Sequence[int], joints: Iterable[int]) -> list[int]:
    inside = set(joints)
    for number in range(min(inside) + 1, len(parents)):
        if parents[number] in inside:
            inside.add(number)
    return sorted(inside)


def even_times(frames: int, fps: float) -> Array:
    check_rate(fps)
    check_length(frames, fps)
    return np.arange(frames) / fps


def tidy_rate(fps: float) -> float:
    """0.008333 s is 120 fps written short; taken as it stands, it would drift over a long take."""
    check_rate(round(fps, 2))
    return round(fps) if abs(fps - round(fps)) < 5e-4 * fps else fps
