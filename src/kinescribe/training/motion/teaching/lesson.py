"""What is to be taught."""

from dataclasses import dataclass

from kinescribe.motion.actions import Action
from kinescribe.motion.body import Body
from kinescribe.motion.joints import Array


@dataclass(frozen=True, eq=False)
class Showing:
    """One time that a move is made."""

    body: Body
    """The whole take, which other showings may share."""
    start: int
    stop: int
    is_timed: bool
    """The user gave these frames; otherwise they are the take's moving part."""
    line: int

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

    @property
    def is_needed(self) -> bool:
        """False where the model gets every showing right. They then only show what the other moves are not."""
        return any(name != self.action.name for name in self.called)
