"""Finding each sentence a time to be spoken, between the lines of dialogue."""

import math
import re
from collections.abc import Iterable

Span = tuple[float, float]

WORDS_A_MINUTE = 200
_BREATH = 0.1
_EARLY, _LATE = 1.5, 2.0
"""How long before a thing is seen, and after it has gone, that saying it may begin."""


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
    return len(re.findall(r"\S+", text)) * 60 / WORDS_A_MINUTE


class Gaps:
    """Hands out the silences in order, so that sentences never overlap or swap places."""

    def __init__(self, dialogue: list[Span], end: float) -> None:
        starts = [0.0, *(last + _BREATH for _, last in dialogue)]
        self._gaps = list(zip(starts, [*(first - _BREATH for first, _ in dialogue), end], strict=True))
        self._free_from = -math.inf

    def take(self, text: str, seen: Span) -> Span | None:
        """Use up the free time nearest to when the thing is first seen."""
        length = speaking_time(text)
        starts = []
        for first, last in self._gaps:
            earliest, latest = max(first, self._free_from, seen[0] - _EARLY), min(last - length, seen[1] + _LATE)
            if earliest <= latest:
                starts.append(min(max(seen[0], earliest), latest))
        if not starts:
            return None
        start = min(starts, key=lambda start: abs(start - seen[0]))
        self._free_from = start + length + _BREATH
        return round(start, 3), round(start + length, 3)
