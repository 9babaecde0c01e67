"""What a loader left out, told in a line for each cause."""

from collections import Counter
from collections.abc import Sequence

from kinescribe.errors import InputError, some_of
from kinescribe.training.motion.datasets.example import Example
from kinescribe.training.motion.splits import SPLITS


class Skips:
    def __init__(self) -> None:
        self._names: dict[str, list[str]] = {}

    def add(self, what: str, name: str) -> None:
        """`what` is a plural: "takes with no sentence"."""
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
