"""Rohrbach et al. §6.4: F1 for grounding, with co-reference, and with the word too."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

LEVELS = ("grounding", "co_reference", "word")


class Grounded(NamedTuple):
    """One person whom a sentence is predicted to mention."""

    track: Hashable
    previous: Hashable | None
    word: str


class Wanted(NamedTuple):
    """One person whom it truly mentions. Any of their tracks is right."""

    tracks: frozenset[Hashable]
    previous: frozenset[Hashable]
    """Empty for somebody who has no track among the mentions of the sentence before."""
    word: str


def grounding_scores(sentences: Iterable[tuple[Sequence[Grounded], Sequence[Wanted]]]) -> dict[str, float]:
    """F1 at each level. A person counts once in a sentence, so a second prediction of them is wrong."""
    right, predicted, wanted = [0] * len(LEVELS), 0, 0
    for said, true in sentences:
        predicted, wanted = predicted + len(said), wanted + len(true)
        for one in true:
            for level in range(max((_levels_right(other, one) for other in said), default=0)):
                right[level] += 1
    return {name: 2 * count / max(predicted + wanted, 1) for name, count in zip(LEVELS, right, strict=True)}


def _levels_right(said: Grounded, true: Wanted) -> int:
    if said.track not in true.tracks:
        return 0
    if said.previous not in (true.previous or {None}):
        return 1
    return 3 if said.word == true.word else 2
