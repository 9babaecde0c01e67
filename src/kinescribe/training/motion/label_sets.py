"""A frame's label: for each track, the set of classes that it allows."""

from kinescribe.motion.actions import ARM_CLASSES, BODY_CLASSES, NO_GESTURE, OTHER
from kinescribe.motion.joints import Array

BODY, ARMS = 0, 1
TRACKS = (BODY_CLASSES, ARM_CLASSES)
_EDGE_FRAMES = 3


def allowed(track: int, *names: str) -> int:
    """A label is a set of allowed classes, as bits: an uncertain frame allows several."""
    return sum(1 << TRACKS[track].index(name) for name in set(names))


ANYTHING = tuple(allowed(track, *names) for track, names in enumerate(TRACKS))
IDLE_ARMS = allowed(ARMS, NO_GESTURE)
IDLE_OR_UNKNOWN_ARMS = allowed(ARMS, NO_GESTURE, OTHER)


def track_of(action: str) -> int:
    return BODY if action in BODY_CLASSES else ARMS


def mark(labels: Array, start: int, stop: int, action: str) -> None:
    """Label a span, leaving the frames at its edges open to their earlier label too."""
    track = track_of(action)
    near = slice(max(start - _EDGE_FRAMES, 0), stop + _EDGE_FRAMES)
    inner = slice(start + (start > 0), stop - (stop < len(labels)))
    labels[near, track] |= allowed(track, action)
    labels[inner, track] = allowed(track, action)
    if track == BODY and action not in ("walk", "run", "sit", "stand"):
        labels[inner, ARMS] = IDLE_ARMS
