"""From the frame head's scores to segments, each with the evidence for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES
from kinescribe.motion.features import STEPS_PER_SECOND, STRIDE
from kinescribe.motion.joints import Array
from kinescribe.motion.measures.repetitions import COUNTED
from kinescribe.motion.viterbi import best_path

_CHANGE_COST = 3.0
_DIRECT_CHANGE_COST = 5.5  # from one action straight into another, with no rest
_SHORTEST_STEPS = 4
# What may fill a pause that doesn't end an action, and for how many steps.
_WITHIN_ACTION = (NO_GESTURE, "stand", OTHER), 0.5 * STEPS_PER_SECOND
_BETWEEN_REPEATS = (NO_GESTURE, "stand", OTHER, "walk"), 1.5 * STEPS_PER_SECOND
_RESTS = (NO_GESTURE, *POSTURE_NAMES)


@dataclass(frozen=True)
class Segment:
    start: int
    """In body frames."""
    stop: int
    action: str
    arms_only: bool = False
    evidence: tuple[float, ...] = ()
    """What the confidence is worked out from."""
    confidence: float = 0.0

    @property
    def frames(self) -> slice:
        return slice(self.start, self.stop)


def track_segments(log_probabilities: Array, classes: Sequence[str], frames: int) -> list[Segment]:
    resting = np.isin(classes, _RESTS)
    costs = np.where(resting[:, None] | resting, _CHANGE_COST, _DIRECT_CHANGE_COST) * (1 - np.eye(len(classes)))
    path = best_path(log_probabilities, costs)
    _absorb_flickers(path, log_probabilities)
    spans = _joined_over_pauses(_spans(path), classes)
    probabilities = np.exp(log_probabilities)
    return [
        Segment(
            start * STRIDE,
            min(stop * STRIDE, frames),
            classes[chosen],
            arms_only=NO_GESTURE in classes,
            evidence=_evidence(probabilities[start:stop][path[start:stop] == chosen], chosen, resting),
        )
        for start, stop, chosen in spans
        if classes[chosen] != NO_GESTURE
    ]


def _spans(path: Array) -> list[tuple[int, int, int]]:
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    return [(start, stop, int(path[start])) for start, stop in pairwise(edges)]


def _absorb_flickers(path: Array, log_probabilities: Array) -> None:
    for start, stop, _ in _spans(path):
        neighbours = [path[step] for step in (start - 1, stop) if 0 <= step < len(path)]
        if stop - start < _SHORTEST_STEPS and neighbours:
            path[start:stop] = neighbours[log_probabilities[start:stop, neighbours].sum(axis=0).argmax()]


def _joined_over_pauses(spans: list[tuple[int, int, int]], classes: Sequence[str]) -> list[tuple[int, int, int]]:
    """Three kicks with a breath between them are one cue that counts to three."""
    joined: list[tuple[int, int, int]] = []
    for start, stop, chosen in spans:
        if len(joined) >= 2 and joined[-2][2] == chosen and classes[chosen] not in _RESTS:
            fillers, longest = _BETWEEN_REPEATS if classes[chosen] in COUNTED else _WITHIN_ACTION
            if classes[joined[-1][2]] in fillers and start - joined[-2][1] <= longest:
                start = joined[-2][0]
                del joined[-2:]
        joined.append((start, stop, chosen))
    return joined


def _evidence(probabilities: Array, chosen: int, resting: Array) -> tuple[float, ...]:
    """A constant, the class's odds overall and against its nearest rival, the length, and whether it is a rest."""
    means = probabilities.mean(axis=0)
    rivals = np.where(resting & ~resting[chosen], 0, means)
    rivals[chosen] = 0
    odds = (means[chosen] + 0.01) / (1.01 - means[chosen])
    lead = (means[chosen] + 0.01) / (rivals.max() + 0.01)
    seconds = min(len(probabilities) / STEPS_PER_SECOND, 4)
    return 1.0, float(np.log(odds)), float(np.log(lead)), float(np.log(seconds)), float(resting[chosen])
