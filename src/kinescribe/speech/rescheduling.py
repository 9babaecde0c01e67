"""New times to speak after a correction. A sentence keeps its time unless it changed, or the one before overlaps it."""

import math
from bisect import bisect_left, bisect_right

from msgspec.structs import replace

from kinescribe.description import Cue, Description
from kinescribe.errors import InputError
from kinescribe.speech.scheduler import ROUNDING, Scheduler, speaking_time
from kinescribe.speech.spans import Span

_REACH = 5.0
"""Seconds round a cue beyond which no gap is of use to it."""


class Rescheduler(Scheduler):
    """Gives each cue its time to be spoken. Pass the cues to `placed` in order."""

    def __init__(self, description: Description) -> None:
        super().__init__(description.dialogue, description.source.duration)
        self._is_film, self._has_grown = description.source.kind == "film", False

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
        if spoken and self._has_grown and spoken[0] < self.busy_until - ROUNDING:
            spoken = None
        spoken = spoken or self.take(cue.text, (cue.start, cue.end))
        if spoken:
            self._has_grown = not old or spoken != old.spoken or cue.start != old.start
            self.busy_until = max(self.busy_until, spoken[1])
        return cue if spoken == cue.spoken else replace(cue, spoken=spoken)

    def with_freed_gaps(self, cues: list[Cue], before: list[Cue]) -> list[Cue]:
        """Give each sentence that has no gap one that the edit has freed near it, without moving any other."""
        changed = sorted(start for start, *_ in set(map(_timing, cues)) ^ set(map(_timing, before)))
        placed, self.busy_until = list[Cue](), -math.inf
        for at, cue in enumerate(cues):
            is_near = bisect_left(changed, cue.start - 3 * _REACH) < bisect_right(changed, cue.end + _REACH)
            if cue.spoken is None and is_near:
                taken = next((later.spoken[0] for later in cues[at:] if isinstance(later.spoken, tuple)), math.inf)
                cue = replace(cue, spoken=self.take(cue.text, (cue.start, cue.end), until=taken))
            if isinstance(cue.spoken, tuple):
                self.busy_until = cue.spoken[1]
            placed.append(cue)
        return placed

    def _if_free(self, start: float, end: float) -> Span | None:
        is_free = self.busy_until - ROUNDING <= start and end <= self.end + ROUNDING
        return (round(start, 3), round(end, 3)) if is_free and not self.dialogue_during(start, end) else None


def spoken_at(start: float, cue: Cue, cues: list[Cue], description: Description) -> Span:
    """The span in which `cue` is spoken from a `start` that a person chose. Raises InputError if it doesn't fit."""
    end = start + speaking_time(cue.text)
    takes = f"The sentence takes {end - start:.1f} s to say"
    if end > description.source.duration:
        raise InputError(f"{takes}, and would run past the end; start it earlier")
    if line := Rescheduler(description).dialogue_during(start, end):
        raise InputError(f"{takes}, and people speak from {line[0]:.1f} to {line[1]:.1f} s; choose another time")
    earlier = [other.spoken[1] for other in cues[: cues.index(cue)] if isinstance(other.spoken, tuple)]
    if start < max(earlier, default=0) - ROUNDING:
        raise InputError(f"The sentence before is spoken until {max(earlier):.1f} s; choose a later time")
    return round(start, 3), round(end, 3)


def _timing(cue: Cue) -> tuple[float, float, str, object]:
    return cue.start, cue.end, cue.text, cue.spoken
