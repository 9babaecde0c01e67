"""Where an extended film waits for the voice, and how that moves everything after."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, count

import numpy as np

from kinescribe.film.sound import RATE, Samples, Sound

_FADE = 0.03 * RATE
"""Samples. Sound that stops or starts at once clicks."""


class Holds:
    def __init__(self, holds: Iterable[tuple[float, float]]) -> None:
        """Each is a time in the film and the seconds to wait there, in order."""
        self._holds = list(holds)
        self._times = [time for time, _ in self._holds]
        self._totals = [0.0, *accumulate(length for _, length in self._holds)]

    @property
    def total(self) -> float:
        return self._totals[-1]

    def before(self, time: float) -> float:
        """How much later this time of the film comes in the result."""
        return self._totals[bisect_left(self._times, time)]

    def paused(self, sound: Sound, end: float) -> Iterator[Samples]:
        """In blocks, with silence in each hold. It lasts until the film's `end`, or as long as the sound does."""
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
