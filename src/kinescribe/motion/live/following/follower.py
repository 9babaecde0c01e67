"""One performer in a stream: lost samples are bridged, and each unbroken stretch gets a narrator."""

from collections.abc import Iterator

import numpy as np

from kinescribe.description import Person
from kinescribe.motion.kinematics.joints import HEAD, Array
from kinescribe.motion.kinematics.repair import LONGEST_BRIDGE_SECONDS, bridge_gaps, is_known
from kinescribe.motion.live.following.canonical import Converter
from kinescribe.motion.live.following.fit import Fit
from kinescribe.motion.live.narration.events import Event
from kinescribe.motion.live.narration.narrator import Narrator
from kinescribe.motion.model.files import model_for
from kinescribe.motion.model.networks import Model

_NO_TIMES, _NO_FRAMES = np.empty(0), np.empty((0, HEAD, 3))


class Follower:
    def __init__(self, fit: Fit, model: Model, who: Person, names: Iterator[str]) -> None:
        self.fit = fit
        self.has_spoken = False
        self.bridged = self.gaps = 0
        self._model, self._who, self._names = model_for(fit.body.depth_is_known, model), who, names
        self._stretch: tuple[Converter, Narrator] | None = None
        self._held_times: Array = _NO_TIMES
        self._held: Array = _NO_FRAMES
        """The last whole frame, which was passed on, and those after it, which wait for the next whole one."""

    @property
    def may_speak_soon(self) -> bool:
        return bool(self._stretch and self._stretch[1].may_speak_soon)

    def advance(self, times: Array, now: float, is_last: bool = False) -> list[Event]:
        """The events for the frames that the fit's take now holds."""
        passed = min(len(self._held), 1)
        positions = np.concatenate([self._held, self.fit.locate(len(times)) if len(times) else _NO_FRAMES])
        times = np.concatenate([self._held_times, times])
        longest = max(LONGEST_BRIDGE_SECONDS, 1.5 / self.fit.fps) + 1 / self.fit.fps + 1e-6
        is_whole = is_known(positions)[:, self.fit.present].all(axis=1)
        whole = np.flatnonzero(is_whole)
        self._held_times, self._held = _NO_TIMES, _NO_FRAMES
        events = []
        for piece in np.split(whole, np.flatnonzero(np.diff(times[whole]) > longest) + 1) if len(whole) else []:
            first, stop = piece[0], piece[-1] + 1
            if len(piece) < stop - first:
                bridge_gaps(positions[first:stop], times[first:stop], self.fit.fps, 0)
                self.bridged += int(stop - first - len(piece))
            is_broken = times[-1] - times[stop - 1] > longest
            self.gaps += bool(is_broken)
            if not (is_broken or is_last):
                self._held_times, self._held = times[stop - 1 :], positions[stop - 1 :]
            fresh = slice(max(first, passed), stop)
            events += self._narrate(times[fresh], positions[fresh], now, is_broken or is_last)
        self.has_spoken |= bool(events)
        return events

    def _narrate(self, times: Array, positions: Array, now: float, is_last: bool) -> list[Event]:
        if self._stretch is None:
            if is_last and (len(times) < 2 or times[-1] - times[0] < LONGEST_BRIDGE_SECONDS * bool(self.gaps)):
                return []  # a glimpse between two gaps
            origin = float(times[0])
            self._stretch = (
                Converter(self.fit, origin),
                Narrator(self._model, self.fit.body, origin, self._who, self._names),
            )
        elif not (len(times) or is_last):
            return []
        converter, narrator = self._stretch
        if is_last:
            self._stretch = None
        self.fit = self.fit.given(positions)
        narrator.body = self.fit.body
        return narrator.advance(converter.add(times, positions, is_last), now, is_last)
