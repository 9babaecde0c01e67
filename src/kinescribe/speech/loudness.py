"""Measuring loudness in LUFS (ITU-R BS.1770), and choosing how loud the voice should be."""

import math

import numpy as np
import pyloudnorm
from numpy.typing import NDArray

from kinescribe.progress import Progress
from kinescribe.speech.samples import RATE, Samples, Soundtrack
from kinescribe.speech.spans import Span

_STEP = 0.1
_SILENCE = -70.0
_LOW_FREQUENCY_CHANNEL = 3
_USUAL_VOICE, _QUIETEST_VOICE, _LOUDEST_VOICE = -20.0, -27.0, -18.0
_VOICE_ABOVE_FILM = 14.0
_LEAST_LOWERING = 6.0


def amplitude(decibels: float) -> float:
    return 10 ** (decibels / 20)


def loudness(speech: Samples, rate: int) -> float:
    meter = pyloudnorm.Meter(rate)
    return float(meter.integrated_loudness(np.resize(speech, max(len(speech), math.ceil(meter.block_size * rate) + 1))))


class Levels:
    """The soundtrack's loudness in each tenth of a second."""

    def __init__(self, sound: Soundtrack, duration: float, progress: Progress) -> None:
        meter, piece = pyloudnorm.Meter(RATE, block_size=_STEP, overlap=0), 10
        levels: list[float] = []
        for start in range(0, math.ceil(duration) + 1, piece):
            progress("Measuring the soundtrack", start, duration)
            block = sound.read(piece * RATE, piece * RATE)
            meter.integrated_loudness(np.delete(block, _LOW_FREQUENCY_CHANNEL, 1) if sound.layout == "5.1" else block)
            levels += meter.blockwise_loudness
        self._levels = np.maximum(levels, _SILENCE)

    def for_voice(self, dialogue: list[Span]) -> float:
        """The voice's level: that of the film's own speech, or else of the whole film, within comfortable limits."""
        for levels in (np.concatenate([[], *(self._during(*line) for line in dialogue)]), self._levels):
            if len(heard := levels[levels > _SILENCE]):
                return min(max(_mean(heard[heard > _mean(heard) - 10]), _QUIETEST_VOICE), _LOUDEST_VOICE)
        return _USUAL_VOICE

    def lowering(self, start: float, end: float, voice: float) -> float:
        """The decibels to take off this stretch, for a voice to be understood over its loud parts."""
        return max(float(np.percentile(self._during(start, end), 85)) + _VOICE_ABOVE_FILM - voice, _LEAST_LOWERING)

    def quietest(self, start: float, end: float) -> float:
        step = math.floor(start / _STEP) + int(self._during(start, end).argmin())
        return min(max((step + 0.5) * _STEP, start), end)

    def _during(self, start: float, end: float) -> NDArray[np.float64]:
        first = min(max(math.floor(start / _STEP), 0), len(self._levels) - 1)
        return self._levels[first : max(math.ceil(end / _STEP), first + 1)]


def _mean(levels: NDArray[np.float64]) -> float:
    return 10 * math.log10(np.mean(10 ** (levels / 10)))
