"""The example that every data set is read into, and a record of what a loader skipped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from kinescribe.errors import InputError, some_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.text.timed import Timed
from kinescribe.training.motion.labels.splits import SPLITS, Split


@dataclass(frozen=True)
class Example:
    name: str
    body: Body
    """Cut to the stretch that the sentences describe."""
    sentences: list[str]
    """Each of these describes the whole of `body`."""
    split: Split
    by_people: bool = True
    """False for sentences that were generated from labels."""
    segments: list[Timed] = field(default_factory=list)
    """When each action happens, where that is known. Only scoring reads it."""


class Skips:
    def __init__(self) -> None:
        self._names: dict[str, list[str]] = {}

    def add(self, what: str, name: str) -> None:
        """Record one thing that was left out. `what` is a plural: "takes with no sentence"."""
        self._names.setdefault(what, []).append(name)

    def check_some_left(self, examples: Sequence[Example]) -> None:
        if self._names and not examples:
            raise InputError(f"has no usable take ({'; '.join(self.notes())}); download and unpack it again")

    def notes(self) -> list[str]:
        return [f"skipped {what}: {len(names):,} ({some_of(names)})" for what, names in self._names.items()]


def counts_of(examples: Sequence[Example]) -> str:
    counts = Counter(example.split for example in examples)
    listing = ", ".join(f"{counts[split]:,} {split}" for split in SPLITS if counts[split]) or "none"
    return f"examples: {listing}; sentences: {sum(len(example.sentences) for example in examples):,}"
