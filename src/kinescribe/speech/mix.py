"""The description track: the voice over the soundtrack, which is lowered under it."""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kinescribe.description import Description
from kinescribe.speech.fitting import Schedule
from kinescribe.speech.loudness import Levels, amplitude
from kinescribe.speech.recordings import Recordings
from kinescribe.speech.samples import RATE, Samples, Soundtrack, filtered
from kinescribe.speech.scheduler import BREATH
from kinescribe.speech.spans import merged

_VOICE_IN = {"mono": [1], "stereo": [0.5**0.5, 0.5**0.5], "5.1": [0, 0, 1, 0, 0, 0]}
"""The voice's share in each channel. It is as loud in each layout, and comes from the middle."""
_FALL, _RISE = 0.3, 0.5
_SHORTEST_RETURN = 1.2
"""Between sentences closer than this, the soundtrack stays down."""
_CEILING = -2.0
"""Decibels below full scale, which leaves room for the peaks that encoding adds."""


class Mix:
    def __init__(self, description: Description, schedule: Schedule, recordings: Recordings, levels: Levels) -> None:
        self._schedule, self._recordings, self.end = schedule, recordings, description.source.duration
        self.holds, self.length = schedule.holds, self.end + schedule.holds.total
        dialogue = merged(description.dialogue, self.end)
        self._level = levels.for_voice(dialogue)
        self._lines = sorted(edge + schedule.holds.before(edge) for line in dialogue for edge in line)
        dips = [
            (one.start, one.end, -levels.lowering(first, last, self._level))
            for one, (first, last) in zip(schedule.said, schedule.under, strict=True)
            if first < last  # otherwise the film is held throughout, perhaps amid talk
        ]
        self._times, self._decibels = np.array(self._envelope(dips)).T

    def over(self, sound: Soundtrack) -> Iterator[Samples]:
        limiter = "alimiter", f"limit={amplitude(_CEILING)}:level=false:latency=true"
        return filtered(self._summed(sound), sound.layout, RATE, limiter)

    def _summed(self, sound: Soundtrack) -> Iterator[Samples]:
        shares, at = np.array(_VOICE_IN[sound.layout], np.float32), round(sound.start * RATE)
        waiting, sounding = deque(self._schedule.said), list[tuple[int, Samples]]()
        for block in self.holds.paused(sound, self.end):
            end = at + len(block)
            block *= 10 ** (np.interp(np.arange(at, end) / RATE, self._times, self._decibels)[:, None] / 20)
            while waiting and round(waiting[0].start * RATE) < end:
                one = waiting.popleft()
                sounding.append((round(one.start * RATE), self._recordings.play(one.cue.text, one.speed, self._level)))
            for start, speech in sounding:
                part = speech[max(at - start, 0) : end - start]
                block[max(start - at, 0) :][: len(part)] += part * shares
            sounding = [(start, speech) for start, speech in sounding if start + len(speech) > end]
            yield block
            at = end

    def _envelope(self, dips: list[tuple[float, float, float]]) -> list[tuple[float, float]]:
        """The (time, decibels) corners of the soundtrack's gain. It dips under each sentence, never in dialogue."""
        corners = []
        for (_, end, was), (start, _, gain) in pairwise([(0, -1e9, 0.0), *dips, (1e9, 0, 0.0)]):
            edges = self._lines[bisect_left(self._lines, end) : bisect_right(self._lines, start)]
            corners.append((end, was))
            if edges or start - end > _SHORTEST_RETURN:
                first, last = (edges[0], edges[-1]) if edges else (math.inf, -math.inf)
                risen = min(end + _RISE, max(first, end + BREATH / 2), start)
                corners += [(risen, 0.0), (max(start - _FALL, min(last, start - BREATH / 2), risen), 0.0)]
            corners.append((start, gain))
        return corners
