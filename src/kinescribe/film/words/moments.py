"""Something that could be said, before it is put into words."""

from dataclasses import dataclass, field
from typing import Literal

from kinescribe.film.words.doings import Claim

OTHER = "{other}"
"""Where a predicate mentions a second person."""
MEASURED_ODDS = 1.5


@dataclass
class Moment:
    start: float
    end: float
    kind: Literal["title", "scene", "state", "change"]
    claims: list[Claim] = field(default_factory=list)
    """The first that hasn't been said lately is used."""
    track: int | None = None
    other: int | None = None
