"""When corrected sentences are spoken: never over dialogue, never over each other, and in order."""

import math
from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from kinescribe.description import Cue, Description
from kinescribe.errors import InputError
from kinescribe.film.gaps import BREATH, Gaps, Span, speaking_time

_REACH = 5.0
"""Seconds round a cue beyond which no gap is of use to it."""
_ROUNDING = 0.002


class Schedule:
    """Takes the cues in order. One keeps its time unless it changed, or the one before has grown into it."""

    def __init__(self, description: Description) -> None:
        self._dialogue, self._duration = sorted(description.dialogue), description.source.duration
        self._is_film = description.source.kind == "film"
        self._busy_until, self._has_grown = -math.inf, False

    def placed(self, cue: Cue, old: Cue | None) -> Cue:
        if not self._is_film:
            return cue
        spoken = own = cue.spoken if isinstance(cue.spoken, tuple) else None
        if not own and old and _timing(old) == _timing(cue):
            return cue
        if own and old and own == old.spoken:
            if cue.start != old.start or own[0] > cue.end + _REACH / 2:
                spoken = None
            elif cue.text != old.text:
                end = own[0] + speaking_time(cue.text)
                # A script's author may have found room where we would not.
                is_longer = speaking_time(cue.text) > speaking_time(old.text)
                spoken = self._if_free(own[0], end) if is_longer else (own[0], min(round(end, 3), own[1]))
        if spoken and self._has_grown and spoken[0] < self._busy_until - _ROUNDING:
            spoken = None
        spoken = spoken or self._nearest(cue)
        if spoken:
            self._has_grown = not old or spoken != old.spoken or cue.start != old.start
            self._busy_until = max(self._busy_until, spoken[1])
        return cue if spoken == cue.spoken else replace(cue, spoken=spoken)

    def with_freed_gaps(self, cues: list[Cue], before: list[Cue]) -> list[Cue]:
        """A sentence with no gap takes one that the edit has freed near it, and pushes no other aside."""
        changed = sorted(start for start, *_ in set(map(_timing, cues)) ^ set(map(_timing, before)))
        placed, self._busy_until = list[Cue](), -math.inf
        for at, cue in enumerate(cues):
            is_near = bisect_left(changed, cue.start - 3 * _REACH) < bisect_right(changed, cue.end + _REACH)
            if cue.spoken is None and is_near:
                taken = next((later.spoken[0] for later in cues[at:] if isinstance(later.spoken, tuple)), math.inf)
                if (spoken := self._nearest(cue)) and spoken[1] <= taken:
                    cue = replace(cue, spoken=spoken)
            if isinstance(cue.spoken, tuple):
                self._busy_until = cue.spoken[1]
            placed.append(cue)
        return placed

    def _if_free(self, start: float, end: float) -> Span | None:
        is_free = end <= self._duration + _ROUNDING and not _overlapped(self._near(start, end), start, end)
        return (round(start, 3), round(end, 3)) if is_free and start >= self._busy_until - _ROUNDING else None

    def _nearest(self, cue: Cue) -> Span | None:
        lines = self._near(cue.start, cue.end + speaking_time(cue.text))
        return Gaps(lines, self._duration, self._busy_until + BREATH).take(cue.text, (cue.start, cue.end))

    def _near(self, start: float, end: float) -> list[Span]:
        first = max(bisect_left(self._dialogue, (start - _REACH,)) - 1, 0)
        return self._dialogue[first : bisect_right(self._dialogue, (end + _REACH,))]


def spoken_at(start: float, cue: Cue, cues: list[Cue], description: Description) -> Span:
    """A time that a person chose for one of `cues`."""
    end = start + speaking_time(cue.text)
    takes = f"The sentence takes {end - start:.1f} s to say"
    if end > description.source.duration:
        raise InputError(f"{takes}, and would run past the end; start it earlier")
    if line := _overlapped(description.dialogue, start, end):
        raise InputError(f"{takes}, and people speak from {line[0]:.1f} to {line[1]:.1f} s; choose another time")
    earlier = [other.spoken[1] for other in cues[: cues.index(cue)] if isinstance(other.spoken, tuple)]
    if start < max(earlier, default=0) - _ROUNDING:
        raise InputError(f"The sentence before is spoken until {max(earlier):.1f} s; choose a later time")
    return round(start, 3), round(end, 3)


def _timing(cue: Cue) -> tuple[float, float, str, object]:
    return cue.start, cue.end, cue.text, cue.spoken


def _overlapped(lines: list[Span], start: float, end: float) -> Span | None:
    return next((line for line in lines if line[0] < end - _ROUNDING and line[1] > start + _ROUNDING), None)
