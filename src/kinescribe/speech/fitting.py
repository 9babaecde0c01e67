"""Deciding when each sentence is said and how fast, once the voice has given its real length."""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from kinescribe.description import Cue, Description
from kinescribe.speech.holds import Holds
from kinescribe.speech.report import LeftOut, Utterance
from kinescribe.speech.scheduler import BREATH, EARLY, LATE, ROUNDING, Scheduler, nearest_start
from kinescribe.speech.spans import Span
from kinescribe.speech.waiting import starts_after_waiting

FASTEST = 1.35
_SLIP = 0.12
"""How far from its planned time a sentence may start."""
_INSIDE = 0.005
"""Times are rounded to the millisecond, so a hold keeps this far inside its cue to show the right frame."""


class _Place(NamedTuple):
    """Where a sentence goes, in the film's own time. `hold` is the time at which the picture waits, if it does."""

    start: float
    speed: float = 1.0
    hold: float | None = None


class Schedule(Scheduler):
    """The times of all the sentences. A cue with a planned time is said then or never. Others take what is left."""

    def __init__(
        self,
        description: Description,
        lengths: list[float],
        extended: bool,
        quietest: Callable[[float, float], float],
        may_wait: bool = False,
    ) -> None:
        """`may_wait` lets lines start late. It is for a person's script, whose times weren't planned for this voice."""
        self.said: list[Utterance] = []
        self.left_out: list[LeftOut] = []
        self.under: list[Span] = []
        """The stretch of the film under each sentence that is said."""
        self._quietest, self._frame = quietest, 1 / description.source.fps
        # Players differ on how long a last frame stays up, so the one that is held is never the last.
        super().__init__(description.dialogue, max(description.source.duration - 1.5 * self._frame * extended, 0))
        self._held, self._holds = 0.0, list[tuple[float, float]]()
        cues = _in_order(description.cues, lengths)
        planned = [_planned(cue, self.end) if length else None for cue, length in cues]
        waited = planned
        if may_wait and not extended:
            waited = starts_after_waiting(planned, [length / FASTEST for _, length in cues], self.room())
        for (cue, length), due, start, following in zip(cues, planned, waited, _following(waited), strict=True):
            room = self.room(until=following - BREATH)
            start, late = (due, 0.0) if start is None or due is None else (start, start - due)
            place = _unplanned(cue, length, room) if start is None else _at(start, length, room)
            if not length:
                self.left_out.append(LeftOut(cue, "has no word to say"))
            elif may_wait and cue.start >= description.source.duration:
                self.left_out.append(LeftOut(cue, "starts after the film ends"))
            elif place or extended:
                place = place or self._holding(cue, start, room, min(following, self.end))
                self._say(cue, length, place, late if late > _SLIP else 0.0)
            elif due is not None and self.dialogue_during(due, due + 3 * ROUNDING):
                self.left_out.append(LeftOut(cue, "starts during dialogue"))
            else:
                self.left_out.append(LeftOut(cue, _shortfall(cue, start, length, room)))
        self.holds = Holds(self._holds)

    def _holding(self, cue: Cue, planned: float | None, room: list[Span], until: float) -> _Place:
        """Place a sentence that doesn't fit: the film runs on under it for as long as it may, and is then held."""
        wanted = (cue.start + _INSIDE, cue.end) if planned is None else (planned, max(planned, cue.end))
        in_view = [gap for gap in room if gap[0] < cue.end and gap[1] >= wanted[0]]
        start = nearest_start(in_view if in_view and planned is None else room, 0, wanted)
        if start is None:  # amid talk, or between two sentences that follow at once
            first = max(min(wanted[0], until), self.under[-1][1] if self.under else 0)
            start = self._quietest(first, max(min(cue.end - _INSIDE, until), first))
            return _Place(start, hold=start)
        gap_end = next(last for _, last in room if last >= start)
        return _Place(start, hold=max(min(cue.end - _INSIDE, gap_end), start))

    def _say(self, cue: Cue, length: float, place: _Place, late: float) -> None:
        length, held = length / place.speed, 0.0
        start = max(place.start + self._held, self.said[-1].end + BREATH if self.said else 0)
        stop = start + length - self._held
        if place.hold is None or place.hold >= stop:
            self.busy_until = stop
        else:
            # Whole frames keep the picture on its grid.
            held = math.ceil((stop - place.hold + BREATH) / self._frame) * self._frame
            stop = place.hold
            self.busy_until = stop - BREATH  # the hold has its own breath in it
            self._holds.append((place.hold, held))
        self._held += held
        self.said.append(Utterance(cue, start, start + length, place.speed, held, late))
        self.under.append((place.start, stop))


def _planned(cue: Cue, end: float) -> float | None:
    return min(max(cue.spoken[0], 0), end) if isinstance(cue.spoken, tuple) else None


def _in_order(cues: list[Cue], lengths: list[float]) -> list[tuple[Cue, float]]:
    """Sort the cues by their planned times. A cue without one stays behind the cue that is seen before it."""
    keyed, time = [], -math.inf
    for cue, length in sorted(zip(cues, lengths, strict=True), key=lambda pair: pair[0].start):
        time = cue.spoken[0] if isinstance(cue.spoken, tuple) else time
        keyed.append((time, cue, length))
    return [(cue, length) for _, cue, length in sorted(keyed, key=lambda row: row[0])]


def _following(planned: list[float | None]) -> list[float]:
    """For each cue, the next planned time."""
    times = (math.inf if time is None else time for time in reversed(planned))
    return list(accumulate(times, min, initial=math.inf))[-2::-1]


def _near(start: float, room: list[Span]) -> Span | None:
    """The gap that a sentence planned for `start` may use."""
    near = [(max(first, start - _SLIP), last) for first, last in room if first - _SLIP <= start <= last]
    return near[-1] if near else None


def _at(start: float, length: float, room: list[Span]) -> _Place | None:
    if not (gap := _near(start, room)) or length / FASTEST > gap[1] - gap[0]:
        return None
    start = min(max(start, gap[0]), gap[1] - length / FASTEST)
    return _Place(start, max(length / (gap[1] - start), 1))


def _unplanned(cue: Cue, length: float, room: list[Span]) -> _Place | None:
    for speed in (1.0, (1 + FASTEST) / 2, FASTEST):
        if (start := nearest_start(room, length / speed, (cue.start, cue.end))) is not None:
            return _Place(start, speed)
    return None


def _shortfall(cue: Cue, start: float | None, length: float, room: list[Span]) -> str:
    """The reason to give for a sentence that is too long for its gap."""
    if start is None:
        gaps = [(max(first, cue.start - EARLY), last) for first, last in room if first <= cue.end + LATE]
    else:
        gaps = list(filter(None, [_near(start, room)]))
    free = max([0, *(last - first for first, last in gaps)])
    return f"needs {math.ceil(length / FASTEST * 10) / 10} s, and has {math.floor(free * 10) / 10} s"
