"""Turn one performer's timed rows into events. The result doesn't depend on how the rows were batched."""

import math
from collections.abc import Iterator

import numpy as np

from kinescribe.description import Person
from kinescribe.errors import InputError
from kinescribe.motion.clips import Request
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_length
from kinescribe.motion.kinematics.quantiles import usual_step
from kinescribe.motion.kinematics.repair import is_known
from kinescribe.motion.kinematics.take import Take, tidy_rate
from kinescribe.motion.live.following.fit import fit_to
from kinescribe.motion.live.following.follower import Follower
from kinescribe.motion.live.following.readers import Reader
from kinescribe.motion.live.narration.events import Event
from kinescribe.motion.model.networks import Model
from kinescribe.motion.readers.points.takes import Clock

_QUIETLY = np.errstate(all="ignore")  # damaged numbers become NaN, which is dealt with
_FIT_SECONDS = (0.5, 1, 2, 4, 8)
"""The body is fitted at the first of these, so that words can start, and checked at the others."""
_FEWEST_FIT_FRAMES, _MOST_FIT_FRAMES = 4, 480
# The network runs at every step while a word may be coming, and less often otherwise.
_STEPS_BETWEEN_IDLE_RUNS, _MOST_QUICK_RUNS = 3, 20

Frame = tuple[float, Array]
"""Seconds from the stream's first frame, and a row of numbers."""


class Stream:
    def __init__(self, reader: Reader, model: Model, request: Request, who: Person, names: Iterator[str]) -> None:
        self.who, self.fps = who, 0.0
        self._reader, self._model, self._request, self._names = reader, model, request, names
        self._follower: Follower | None = None
        self._fault: InputError | None = None
        self._fresh: list[Frame] = []
        self._opening: list[Frame] = []
        self._fits_due = list(_FIT_SECONDS)
        self._frames, self._time, self._next_run, self._quick_runs = 0, 0.0, 0.0, 0

    @property
    def notes(self) -> list[str]:
        if not self._follower:
            return []
        bridged, gaps = self._follower.bridged, self._follower.gaps
        return [
            *self._follower.fit.notes,
            *[f"bridged {bridged} frame{'s' * (bridged > 1)} with missing values (NaN)"] * bool(bridged),
            *[f"{gaps} gap{'s' * (gaps > 1)} in the capture: not bridged, so not described"] * bool(gaps),
        ]

    def push(self, time: float, row: Array) -> list[Event]:
        """The events for one more row, whose `time` must be later than the last one's."""
        if not (self._fits_due or self._follower):
            raise self._refusal()
        self._frames, self._time = self._frames + 1, time
        self._fresh.append((time, row))
        if self._fits_due:
            self._opening.append((time, row))
            if time - self._opening[0][0] >= self._fits_due[0] - 1e-3 and len(self._opening) >= _FEWEST_FIT_FRAMES:
                return self._fit() + self._process()
        return self._process() if self._follower and time >= self._next_run else []

    def finish(self) -> list[Event]:
        check_length(self._frames, math.inf)
        events = self._fit() if not self._follower and len(self._opening) > 1 else []
        if not self._follower:
            raise self._refusal()
        return events + self._process(is_last=True)

    def _refusal(self) -> InputError:
        return self._fault or InputError("has under two frames of usable motion; send more")

    @_QUIETLY
    def _process(self, is_last: bool = False) -> list[Event]:
        times, self._fresh = self._load_rows(self._fresh), []
        if self._follower is None:
            return []
        events = self._follower.advance(times, round(self._time, 3), is_last)
        self._quick_runs = (self._quick_runs + 1) * self._follower.may_speak_soon
        steps = 1 if 0 < self._quick_runs <= _MOST_QUICK_RUNS else _STEPS_BETWEEN_IDLE_RUNS
        self._next_run = (math.floor(self._time * STEPS_PER_SECOND + 0.01) + steps - 0.01) / STEPS_PER_SECOND
        return events

    def _load_rows(self, frames: list[Frame]) -> Array:
        self._reader.rows = np.array([row for _, row in frames])
        return np.array([time for time, _ in frames])

    @_QUIETLY
    def _fit(self) -> list[Event]:
        """Fit the body again. If the old fit proves wrong, returns the events that end its sentences."""
        opening, old = self._opening, self._follower
        self.fps = tidy_rate(1 / usual_step(np.diff([time for time, _ in opening])))
        self._fits_due = [due for due in self._fits_due[1:] if due > opening[-1][0] - opening[0][0]]
        self._opening = opening if self._fits_due else []
        every = len(opening) // _MOST_FIT_FRAMES + 1
        times, take = self._load_rows(opening[::every]), None
        try:
            take = self._request.given.applied_to(self._reader.take(Clock(times - times[0], self.fps / every)))
            fit = fit_to(take, self._request.mapping, self.fps, self._reader.calibrated)
        except InputError as error:
            self._fault = error
            if not old and (take is None or _shows_nothing_yet(take)):
                self._opening, self._fits_due = opening[-1:], list(_FIT_SECONDS)
            elif not (old or self._fits_due):
                raise
            return []
        if old and old.fit.agrees_with(fit):
            old.fit = old.fit.confirmed_by(fit)
            return []
        self._follower = Follower(fit, self._model, self.who, self._names)
        if old and old.has_spoken:
            self._follower.has_spoken = True
            return old.advance(np.empty(0), round(self._time, 3), is_last=True)
        self._fresh = list(opening)
        return []


def _shows_nothing_yet(take: Take) -> bool:
    """Whether nobody is in view, or they hold a calibration pose. Either may last, so the stream waits."""
    poses = take.locate(range(len(take.names)), np.arange(0, len(take.times), len(take.times) // 30 + 1))
    return bool(is_known(poses).mean() < 0.5 or np.allclose(poses, poses[0], equal_nan=True))
