"""Finding each sentence a time to be spoken, between the lines of dialogue."""

import math
import re
from collections.abc import Iterable

Span = tuple[float, float]

BREATH = 0.1
"""Seconds between a sentence and any other speech."""
_EARLY, _LATE = 1.5, 2.0
"""How long before a thing is seen, and after it has gone, that saying it may begin."""
_PAUSE = re.compile(r"[,:;.!?]\s+\S")


def merged(spans: Iterable[Span], end: float) -> list[Span]:
    """In order, within the film, and joined where no word would fit between."""
    joined: list[Span] = []
    for first, last in sorted((round(max(first, 0), 3), round(min(last, end), 3)) for first, last in spans):
        if last <= first:
            continue
        if joined and first - joined[-1][1] < 0.3:
            first, last = joined[-1][0], max(joined.pop()[1], last)
        joined.append((first, last))
    return joined


def speaking_time(text: str) -> float:
    """Fitted to the default voice, at about 185 words a minute. Letters tell far more than words do."""
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    return 0.16 + 0.067 * letters + 0.3 * (digits + len(_PAUSE.findall(text)))


def silences(dialogue: list[Span], end: float) -> list[Span]:
    starts = [0.0, *(last + BREATH for _, last in dialogue)]
    return list(zip(starts, [*(first - BREATH for first, _ in dialogue), end], strict=True))


def within_reach(seen: Span) -> Span:
    """When saying a thing may begin."""
    return seen[0] - _EARLY, seen[1] + _LATE


def nearest_start(gaps: Iterable[Span], length: float, seen: Span) -> float | None:
    """The time nearest to when the thing is first seen from which a gap lasts `length`."""
    early, late = within_reach(seen)
    reaches = ((max(first, early), min(last - length, late)) for first, last in gaps)
    starts = (min(max(seen[0], earliest), latest) for earliest, latest in reaches if earliest <= latest)
    return min(starts, key=lambda start: abs(start - seen[0]), default=None)


class Gaps:
    """Hands out the silences in order, so that sentences never overlap or swap places."""

    def __init__(self, dialogue: list[Span], end: float, free_from: float = -math.inf) -> None:
        self._gaps = silences(dialogue, end)
        self._free_from = free_from

    def take(self, text: str, seen: Span) -> Span | None:
        """Use up the free time nearest to when the thing is first seen."""
        length = speaking_time(text)
        start = nearest_start(((max(first, self._free_from), last) for first, last in self._gaps), length, seen)
        if start is None:
            return None
        self._free_from = start + length + BREATH
        return round(start, 3), round(start + length, 3)
