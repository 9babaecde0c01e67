"""One sentence about one of the user's takes: a row of their table, or a cue of a corrected description."""

from dataclasses import dataclass
from pathlib import Path

from kinescribe.training.motion.labels.splits import Split

Stretch = tuple[float, float]


@dataclass(frozen=True)
class Review:
    """What a description says beyond a table's columns."""

    is_checked: bool
    """A person wrote, changed or confirmed the cue. Otherwise they only left it alone."""
    fps: float
    """The rate at which the take was read, so the one that its times go by."""
    unsettled: tuple[Stretch, ...]
    """The stretches of the take in which nothing was named, or a cue was deleted."""


@dataclass(frozen=True)
class Row:
    file: Path
    sentence: str
    place: str
    """Such as "line 4", or "cue c2 of take.json"."""
    start: float | None = None
    end: float | None = None
    """Seconds. Either may be absent: from the take's beginning, or to its end."""
    action: str | None = None
    performer: str | None = None
    split: Split | None = None
    clip: str | None = None
    review: Review | None = None

    @property
    def is_timed(self) -> bool:
        return self.start is not None or self.end is not None

    @property
    def is_by_a_person(self) -> bool:
        return self.review is None or self.review.is_checked
