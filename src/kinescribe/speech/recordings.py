"""The sentences as the voice said them, kept on disk until they are mixed."""

import gc
import os
from typing import IO

import numpy as np

from kinescribe.speech.loudness import amplitude, loudness
from kinescribe.speech.samples import Samples, filtered
from kinescribe.speech.voice import Voice

_RUN_OUT = 0.2
"""Seconds of silence that push the last of the speech through the filters."""


class Recordings:
    def __init__(self, voice: Voice, spool: IO[bytes]) -> None:
        self._voice, self._spool = voice, spool
        self._places: dict[str, tuple[int, int]] = {}

    def record(self, text: str) -> float:
        """Synthesise a sentence, and return the seconds that it takes at the voice's own pace."""
        if text not in self._places:
            speech = self._voice.say(text)
            self._places[text] = self._spool.seek(0, os.SEEK_END), len(speech)
            self._spool.write(speech.tobytes())
        return self._places[text][1] / self._voice.rate

    def play(self, text: str, speed: float, level: float) -> Samples:
        """A recorded sentence at `RATE` and `level` LUFS, sped up without a change of pitch."""
        (offset, count), rate = self._places[text], self._voice.rate
        self._spool.seek(offset)
        speech = np.frombuffer(self._spool.read(count * 4), np.float32)[:, None]
        blocks = [speech * amplitude(level - loudness(speech, rate)), np.zeros((round(_RUN_OUT * rate), 1), np.float32)]
        quicker = [("atempo", str(speed))] if speed > 1 else []
        played = np.concatenate(list(filtered(blocks, "mono", rate, *quicker)))
        gc.collect(1)  # PyAV's graph refers to itself, and holds megabytes that the collector doesn't count
        return played
