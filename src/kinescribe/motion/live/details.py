"""The one detail that a sentence may give before its action ends: the side, the direction, or that a pose is held."""

from dataclasses import dataclass

from kinescribe.motion.actions import Action
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.measures.posture import is_still
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.measures.signals import NOTICEABLE_RANGE, foot_ranges, hand_ranges
from kinescribe.motion.measures.travel import travel_direction

WATCHED_FRAMES = 2 * FPS
_FRAMES_TO_AGREE = round(0.3 * FPS)
_FRAMES_TO_CHANGE = round(0.9 * FPS)
# Every walk begins in place, and one hand may lead the other.
_DOUBTFUL = {"in place": round(1.5 * FPS), "both": round(0.6 * FPS)}
# The other hand may strike next, the lower hand shows only at the bottom, and a jump may go anywhere until it lands.
_KNOWN_ONLY_AT_THE_END = ("punch", "pick up", "jump")


def early_slot(action: Action | None) -> str | None:
    if action is None or action.name in _KNOWN_ONLY_AT_THE_END:
        return None
    return "<direction>" if action.travels else "<limb>" if action.part else None


def detail_in(frames: Array, action: Action | None) -> str | None:
    if action is None:
        return "still" if is_still(frames[-FPS:]) else "moving"
    if action.travels:
        return travel_direction(frames)
    ranges = foot_ranges(frames) if action.part == "leg" else hand_ranges(frames)
    return acting_side(frames, action.name) if ranges.max() > NOTICEABLE_RANGE else None


@dataclass
class Detail:
    said: str | None = None
    latest: str | None = None
    since: int = 0
    """The frame from which every reading has been `latest`."""

    def read(self, reading: str | None, now: int) -> None:
        if reading != self.latest:
            self.latest, self.since = reading, now

    def is_sure(self, now: int) -> bool:
        return self.said is None and self._has_held(_FRAMES_TO_AGREE, now)

    def has_changed(self, now: int) -> bool:
        return self.said not in (None, self.latest) and self._has_held(_FRAMES_TO_CHANGE, now)

    def _has_held(self, frames: int, now: int) -> bool:
        return self.latest is not None and now - self.since >= max(frames, _DOUBTFUL.get(self.latest, 0))
