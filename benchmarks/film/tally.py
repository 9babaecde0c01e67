"""Figures as counts, so that those of several sets of films can be pooled."""

from collections.abc import Iterable
from typing import NamedTuple

from benchmarks.common import Result, share


class Tally(NamedTuple):
    what: str
    verdicts: list[bool]
    target: float | None = None

    def result(self) -> Result:
        return Result(self.what, share(self.verdicts), self.target, f"{sum(self.verdicts)} of {len(self.verdicts)}")


def pooled(tables: Iterable[list[Tally]]) -> list[Tally]:
    """Each table has the same rows."""
    return [
        row[0]._replace(verdicts=[one for tally in row for one in tally.verdicts]) for row in zip(*tables, strict=True)
    ]
