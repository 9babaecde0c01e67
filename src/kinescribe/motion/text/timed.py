"""An action with its times, as a data set labels it or a model finds it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Timed:
    action: str
    start: float
    end: float
    word_times: Sequence[float] = ()
    """Where attention stood for each word from the verb on: the paper's language segment."""
    holes: Sequence[tuple[float, float]] = ()
    """Stretches between `start` and `end` that aren't part of it, in order: windows of eq. 13 needn't touch."""

    @property
    def pieces(self) -> list[tuple[float, float]]:
        edges = [self.start, *(edge for hole in self.holes for edge in hole), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    @property
    def seconds(self) -> float:
        return sum(end - start for start, end in self.pieces)
