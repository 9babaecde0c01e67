"""A move that is to be taught, and its demonstrations."""

from dataclasses import dataclass

from kinescribe.motion.actions import ACTIONS, NO_GESTURE, OTHER, POSTURE_NAMES, Action
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import Array
from kinescribe.training.motion.datasets.own.row import Stretch

_WITH_GESTURES = [name for name, action in ACTIONS.items() if "with gestures" in action.training]
ALONGSIDE = ((*POSTURE_NAMES, *_WITH_GESTURES, OTHER), (NO_GESTURE, OTHER))
"""What may go on, on each track, while the other track shows a taught move. The first is the plainest."""


@dataclass(frozen=True, eq=False)
class Demonstration:
    """One time that a move is made."""

    body: Body
    """The whole take, which other demonstrations may share."""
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
class Move:
    action: Action
    track: int
    demos: list[Demonstration]
    is_new: bool
    called: list[str]
    """What the base model calls each demonstration."""
    mistaken: frozenset[str] = frozenset()
    """The actions that the base model finds on the other track meanwhile, and that a person took out."""

    @property
    def is_needed(self) -> bool:
        """False if the model already names every demonstration. They then only serve as negative examples."""
        return bool(self.mistaken) or any(name != self.action.name for name in self.called)
