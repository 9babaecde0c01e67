"""A take with its sentences: what every data set is read into."""

from dataclasses import dataclass, field

from kinescribe.motion.body import Body
from kinescribe.scoring.timing import Timed
from kinescribe.training.motion.splits import Split


@dataclass(frozen=True)
class Example:
    name: str
    body: Body
    """Cut to the stretch that the sentences describe."""
    sentences: list[str]
    """Each describes the whole of `body`."""
    split: Split
    by_people: bool = True
    """False for sentences that were generated from labels."""
    segments: list[Timed] = field(default_factory=list)
    """When each action happens, where that is known. Only scoring reads it."""
