"""The one detail that a sentence may give before its action ends: the side, the direction, or that a pose is held."""

from dataclasses import dataclass

import numpy as np

from kinescribe.motion.actions import Action, definition_of
from kinescribe.motion.kinematics.geometry import length, per_second, smoothed
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.posture import is_still
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.measures.signals import NOTICEABLE_RANGE, foot_ranges, hand_heights, hand_ranges, leg_lifts
from kinescribe.motion.measures.travel import travel_direction

# Seconds for which every reading must agree. A walk begins in place, and drifts sideways or back in a turn.
_SIDE_HOLDS = {"left": 0.3, "right": 0.3, "both": 0.6}
_DIRECTION_HOLDS = {"forward": 0.3, "backward": 0.9, "left": 0.9, "right": 0.9, "in place": 1.5}
_CHANGE_HOLDS = 0.9


def early_slot(action: Action | None) -> str | None:
    if action is None or definition_of(action.name).known_late:
        return None
    return "<direction>" if action.travels else "<limb>" if action.part else None


def _detail_in(frames: Array, action: Action | None) -> str | None:
    if action is None:
        return "still" if is_still(frames) else "moving"
    if action.travels:
        return travel_direction(frames, on_foot=not definition_of(action.name).airborne)
    ranges = foot_ranges(frames) if action.part == "leg" else hand_ranges(frames)
    return acting_side(frames, action.name) if ranges.max() > NOTICEABLE_RANGE else None


def _effort(frames: Array, action: Action | None) -> Array:
    """How much the body is doing in each frame. It is low where the limb or the direction changes."""
    if action is None or action.travels:
        return length(per_second(frames)).mean(axis=1)
    return np.max(leg_lifts(frames) if action.part == "leg" else hand_heights(frames), axis=1)


@dataclass
class Detail:
    action: Action | None
    said: str | None = None
    latest: str | None = None
    since: int = 0
    """The frame from which every reading has been `latest`."""
    agreed: int = 0
    """The last frame at which the reading was what had been said."""

    @property
    def _watched(self) -> int:
        """How many frames a reading covers: a stride, or a whole repetition."""
        return round(FPS * (1.3 if self.action is None or self.action.travels else 2))

    def read(self, frames: Array, now: int) -> None:
        """Measure the detail again, from the action's frames so far."""
        if (reading := _detail_in(frames[-self._watched :], self.action)) != self.latest:
            self.latest, self.since = reading, now
        if self.said in (None, reading):
            self.agreed = now

    def is_sure(self, now: int) -> bool:
        return self.said is None and self._has_held(0, now)

    def has_changed(self, now: int) -> bool:
        return self.said not in (None, self.latest) and self._has_held(_CHANGE_HOLDS, now)

    def is_contradicted_by(self, frames: Array) -> bool:
        """Whether an action that has ended shows another detail than was said: one kick with each leg."""
        if self.action is None or self.said is None or self.latest in (None, self.said):
            return False
        return _detail_in(frames, self.action) not in (None, self.said)

    def change_in(self, frames: Array, start: int) -> int:
        """The calmest frame near where the detail changed, counted in `frames`, which begin at `start`."""
        effort = smoothed(_effort(frames, self.action), 0.2)
        stop = max(min(self.since - start, len(frames) - FPS // 2), 2)
        first = min(max(self.agreed - start - self._watched * 3 // 4, FPS // 2), stop - 1)
        return first + int(effort[first:stop].argmin())

    def _has_held(self, seconds: float, now: int) -> bool:
        holds = _DIRECTION_HOLDS if self.action and self.action.travels else _SIDE_HOLDS
        return self.latest is not None and now - self.since >= round(max(seconds, holds.get(self.latest, 0)) * FPS)
