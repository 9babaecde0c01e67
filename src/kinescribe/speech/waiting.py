"""Delaying a script's lines a little, for dialogue or for the line before, so that fewer are left out."""

import math

from kinescribe.speech.scheduler import BREATH
from kinescribe.speech.spans import Span

LONGEST_WAIT = 1.5
_ROUNDING = 1e-6


def starts_after_waiting(times: list[float | None], lengths: list[float], gaps: list[Span]) -> list[float | None]:
    """The earliest start of each line that is due at one of `times`, or None if it can't be said.

    `lengths` are at the fastest pace. A line may delay the next ones, but never so far that one of them is lost.
    """
    choices: list[list[Span]] = []
    until = math.inf
    for time, length in zip(reversed(times), reversed(lengths), strict=True):
        choices.append(own := [] if time is None else _possible_starts(time, length, gaps, until))
        until = own[-1][1] - BREATH if own else until
    starts: list[float | None] = []
    free_from = 0.0
    for own, length in zip(reversed(choices), lengths, strict=True):
        start = next((max(first, free_from) for first, last in own if last >= free_from - _ROUNDING), None)
        starts.append(start)
        free_from = free_from if start is None else start + length + BREATH + _ROUNDING
    return starts


def _possible_starts(time: float, length: float, gaps: list[Span], until: float) -> list[Span]:
    near = ((first, min(last, until)) for first, last in gaps if first <= time + LONGEST_WAIT and last > time)
    reaches = ((max(first, time), min(last - length - 2 * _ROUNDING, time + LONGEST_WAIT)) for first, last in near)
    return [(earliest, latest) for earliest, latest in reaches if earliest <= latest]
