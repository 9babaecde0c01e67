"""What is to be taught."""

from dataclasses import dataclass

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES, Action
from kinescribe.motion.body import Body
from kinescribe.motion.joints import Array
from kinescribe.training.motion.datasets.row import Stretch

ALONGSIDE = ((*POSTURE_NAMES, "walk", "run", "sneak", "turn", OTHER), (NO_GESTURE, OTHER))
"""What may go on, on each track, while the other track shows a taught move. The first is the plainest."""


@dataclass(frozen=True, eq=False)
class Showing:
    """One time that a move is made."""

    body: Body
    """The whole take, which other showings may share."""
    start: int
    stop: int
    is_timed: bool
    """The user gave these frames; otherwise they are the take's moving part."""
    place: str
    unsettled: tuple[Stretch, ...] = ()
    """Seconds of the take in which the move may be made again, with nobody having said so."""

    @property
    def positions(self) -> Array:
        return self.body.positions[self.start : self.stop]


@dataclass(frozen=True)
class Lesson:
    action: Action
    track: int
    showings: list[Showing]
    is_new: bool
    called: list[str]
    """What the base model calls each showing."""
    mistaken: frozenset[str] = frozenset()
    """What it finds on the other track meanwhile, and a person took out."""

    @property
    def is_needed(self) -> bool:
        """False where the model gets every showing right. They then only show what the other moves are not."""
        return bool(self.mistaken) or any(name != self.action.name for name in self.called)
