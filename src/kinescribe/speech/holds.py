"""The holds of an extended film, where the picture waits for the voice, and how they delay everything after."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, count

import numpy as np

from kinescribe.speech.samples import RATE, Samples, Soundtrack

_FADE = 0.03 * RATE
"""The samples over which sound fades at a hold, since it clicks if it stops or starts at once."""


class Holds:
    def __init__(self, holds: Sequence[tuple[float, float]]) -> None:
        """Each hold is a time in the film and the seconds to wait there. They are in order."""
        self._times = [time for time, _ in holds]
        self._totals = [0.0, *accumulate(length for _, length in holds)]
        self.total = self._totals[-1]

    def before(self, time: float) -> float:
        """How much later this time of the film comes in the result."""
        return self._totals[bisect_left(self._times, time)]

    def paused(self, sound: Soundtrack, end: float) -> Iterator[Samples]:
        """The sound in blocks, with silence in each hold. It lasts until the film's `end`, or to its own if later."""
        stops = [round((time - sound.start) * RATE) for time in self._times]
        totals = [round(total * RATE) for total in self._totals]
        last, at, resumed = round((end - sound.start) * RATE), 0, -np.inf
        for number in count():
            stop = stops[number] if number < len(stops) else np.inf
            while at < stop:
                wanted = int(min(RATE, stop - at))
                if not len(block := sound.read(wanted, min(wanted, last - at))):
                    return
                if at < resumed + _FADE or at + len(block) > stop - _FADE:
                    places = np.arange(at, at + len(block))[:, None]
                    block *= np.minimum(np.minimum(places - resumed, stop - places) / _FADE, 1)
                yield block
                at += len(block)
            for done in range(totals[number], totals[number + 1], RATE):
                yield sound.silence(min(RATE, totals[number + 1] - done))
            resumed = at
