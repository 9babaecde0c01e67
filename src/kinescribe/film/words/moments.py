"""Something that could be said, before it is put into words."""

from dataclasses import dataclass
from typing import Literal

from kinescribe.film.words.claims import Claim


@dataclass
class Moment:
    start: float
    end: float
    kind: Literal["title", "scene", "state", "change"]
    claims: list[Claim]
    """The first that hasn't been said lately is used."""
    track: int | None = None
    other: int | None = None
    """The track that a claim's OTHER stands for."""
