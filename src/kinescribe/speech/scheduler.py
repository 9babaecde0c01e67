"""The scheduler, which finds each sentence a time to be spoken, in drafts, corrections and the spoken export."""

import math
import re

from kinescribe.speech.spans import Span, merged, overlapping

BREATH = 0.1
"""Seconds between a sentence and any other speech."""
EARLY, LATE = 1.5, 2.0
"""How long before a thing is seen, and after it has gone, that saying it may begin."""
ROUNDING = 0.002
"""Times are stored to the millisecond, so those that differ by less than this are the same."""
_PAUSE = re.compile(r"[,:;.!?]\s+\S")


def speaking_time(text: str) -> float:
    """The seconds that a text takes to say, from its letters. Fitted to the default voice, at 185 words a minute."""
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    return 0.16 + 0.067 * letters + 0.3 * (digits + len(_PAUSE.findall(text)))


def nearest_start(room: list[Span], length: float, seen: Span) -> float | None:
    """The start nearest to that of `seen` at which `length` seconds fit in one of the gaps in `room`."""
    reaches = ((max(first, seen[0] - EARLY), min(last - length, seen[1] + LATE)) for first, last in room)
    starts = (min(max(seen[0], earliest), latest) for earliest, latest in reaches if earliest <= latest)
    return min(starts, key=lambda start: abs(start - seen[0]), default=None)


class Scheduler:
    """Hands out the gaps in the dialogue in order, so that sentences never overlap or swap places."""

    def __init__(self, dialogue: list[Span], end: float) -> None:
        self._dialogue, self.end = merged(dialogue, math.inf), end
        starts = [0.0, *(last + BREATH for _, last in self._dialogue)]
        ends = [*(min(first - BREATH, end) for first, _ in self._dialogue), end]
        self._gaps = [gap for gap in zip(starts, ends, strict=True) if gap[0] <= gap[1]]
        self.busy_until = -math.inf
        """The end of the last sentence."""

    def room(self, since: float = -math.inf, until: float = math.inf) -> list[Span]:
        """The gaps that are still free and end after `since`, cut off at `until`."""
        free_from = self.busy_until + BREATH
        near = overlapping((max(since, free_from) - ROUNDING, until + ROUNDING), self._gaps)
        clipped = ((max(first, free_from), min(last, until)) for first, last in near)
        return [(first, last) for first, last in clipped if first <= last]

    def take(self, text: str, seen: Span, until: float = math.inf) -> Span | None:
        """Reserve time for `text`, as near as possible to the start of `seen`. None if it would end after `until`."""
        length = speaking_time(text)
        start = nearest_start(self.room(seen[0] - EARLY, seen[1] + LATE + length + ROUNDING), length, seen)
        if start is None or round(start + length, 3) > until:
            return None
        self.busy_until = start + length
        return round(start, 3), round(start + length, 3)

    def dialogue_during(self, start: float, end: float) -> Span | None:
        return next(iter(overlapping((start + ROUNDING, end - ROUNDING), self._dialogue)), None)
