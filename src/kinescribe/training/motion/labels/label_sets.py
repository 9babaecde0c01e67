"""A frame's label: for each track, the set of classes that it allows."""

from functools import cache
from typing import Any

import numpy as np

from kinescribe.motion.actions import ACTIONS, NO_GESTURE, OTHER, RUN, SIT, STAND, WALK
from kinescribe.motion.kinematics.joints import Array

BODY, ARMS = 0, 1
TRACKS = (
    (*(name for name, action in ACTIONS.items() if action.is_class and not action.arms), OTHER),
    (NO_GESTURE, *(name for name, action in ACTIONS.items() if action.is_class and action.arms), OTHER),
)
UNDER_GESTURES = (WALK, WALK, SIT, STAND, STAND, STAND, RUN)
"""What the body does during a gesture, each as often as it is drawn."""
UNDER_WEAPONS = (WALK, WALK, WALK, RUN, RUN, RUN, STAND, "crouch walk", "crouch walk", "crouch", "kneel", "jump")
_EDGE_FRAMES = 3


class Label(frozenset[str]):
    """An uncertain frame allows several classes. A take's labels are a (frames, 2) array of these objects."""

    def __or__(self, other: object) -> "Label":
        return _union(self, other) if isinstance(other, Label) else NotImplemented


@cache  # so that millions of frames share a few sets
def _union(one: Label, other: Label) -> Label:
    return Label(one.union(other))


def allowed(track: int, *names: str) -> Any:
    """A `Label`, typed loosely because NumPy's annotations don't accept an object as a scalar."""
    if unknown := set(names).difference(TRACKS[track]):
        raise ValueError(f"{unknown} is not on that track")
    return Label(names)


def allows(labels: Array, name: str) -> Array:
    """For each of one track's labels, whether the class is in it."""
    return np.array([name in label for label in labels], bool)


def as_mask(labels: Array, track: int) -> Array:
    """One track's labels as (frames, classes) of booleans."""
    rows = {label: np.isin(TRACKS[track], list(label)) for label in set(labels)}
    return np.array([rows[label] for label in labels])


ANYTHING = tuple(allowed(track, *names) for track, names in enumerate(TRACKS))
IDLE_ARMS = allowed(ARMS, NO_GESTURE)
IDLE_OR_UNKNOWN_ARMS = allowed(ARMS, NO_GESTURE, "gesture", OTHER)


def track_of(action: str) -> int:
    return BODY if action in TRACKS[BODY] else ARMS


def mark(labels: Array, start: int, stop: int, action: str) -> None:
    """Label a span, leaving the frames at its edges open to their earlier label too."""
    track = track_of(action)
    near = slice(max(start - _EDGE_FRAMES, 0), stop + _EDGE_FRAMES)
    inner = slice(start + (start > 0), stop - (stop < len(labels)))
    labels[near, track] |= allowed(track, action)
    labels[inner, track] = allowed(track, action)
    if track == BODY and action not in UNDER_GESTURES:
        labels[inner, ARMS] = IDLE_ARMS
