"""From the frame head's scores to segments, each with the evidence for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.motion.actions import NO_GESTURE, OTHER, POSTURE_NAMES
from kinescribe.motion.features import STEPS_PER_SECOND, STRIDE
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.measures.repetitions import COUNTED
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.viterbi import best_path

_REST, _STROKE, _ACTION = range(3)
# Going straight from one action into another is dear, except for a push and a pull, which often come together.
_CHANGE_COSTS = np.array([[3.0, 3.0, 3.0], [3.0, 1.0, 5.5], [3.0, 5.5, 5.5]])
_SHORTEST_STEPS = 4
_MARGIN = FPS // 5
# What may fill a pause that doesn't end an action, and for how many seconds.
_WITHIN_ACTION = {NO_GESTURE: 0.5, "stand": 0.5, OTHER: 0.5}
_BETWEEN_REPEATS = {NO_GESTURE: 2.5, "stand": 2.5, OTHER: 1.5, "walk": 1.5}
_RESTS = (NO_GESTURE, *POSTURE_NAMES)

_Span = tuple[int, int, int]
"""Its first step, the step after its last, and its class."""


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
    noise: bool = False

    @property
    def frames(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def frames_with_margin(self) -> slice:
        """A few more each side, since the network's edges may clip a repetition."""
        return slice(max(self.start - _MARGIN, 0), self.stop + _MARGIN)


def track_segments(
    log_probabilities: Array, classes: Sequence[str], positions: Array, sided: Collection[str]
) -> list[Segment]:
    """`sided` names the actions that one limb can do."""
    kinds = [_REST if name in _RESTS else _STROKE if name in ("push", "pull") else _ACTION for name in classes]
    path = best_path(log_probabilities, np.array(kinds), _CHANGE_COSTS)
    _absorb_flickers(path, log_probabilities)
    spans = _joined_over_pauses(_spans(path), classes, positions, sided)
    probabilities = np.exp(log_probabilities)
    return [
        Segment(
            start * STRIDE,
            min(stop * STRIDE, len(positions)),
            classes[chosen],
            arms_only=NO_GESTURE in classes,
            evidence=evidence_for(probabilities[start:stop][path[start:stop] == chosen], chosen, classes),
        )
        for start, stop, chosen in spans
        if classes[chosen] != NO_GESTURE
    ]


def longest_pause(action: str) -> float:
    """The seconds of rest after which the action, if it comes again, is a new segment."""
    return 0 if action in _RESTS else max((_BETWEEN_REPEATS if action in COUNTED else _WITHIN_ACTION).values())


def _spans(path: Array) -> list[_Span]:
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    return [(start, stop, int(path[start])) for start, stop in pairwise(edges)]


def _absorb_flickers(path: Array, log_probabilities: Array) -> None:
    for start, stop, _ in _spans(path):
        neighbours = [path[step] for step in (start - 1, stop) if 0 <= step < len(path)]
        if stop - start < _SHORTEST_STEPS and neighbours:
            path[start:stop] = neighbours[log_probabilities[start:stop, neighbours].sum(axis=0).argmax()]


def _joined_over_pauses(
    spans: list[_Span], classes: Sequence[str], positions: Array, sided: Collection[str]
) -> list[_Span]:
    """Three kicks with a breath between them are one cue that counts to three, unless the leg changes."""
    joined = spans[:2]
    for before, pause, after in zip(spans, spans[1:], spans[2:], strict=False):
        (start, stop, chosen), name = after, classes[after[2]]
        longest = (_BETWEEN_REPEATS if name in COUNTED else _WITHIN_ACTION).get(classes[pause[2]], 0)
        resumes = before[2] == chosen and name not in _RESTS and pause[1] - pause[0] <= longest * STEPS_PER_SECOND
        if resumes and joined[-1] == pause and not (name in sided and _changes_side(positions, before, after, name)):
            start = joined[-2][0]
            del joined[-2:]
        joined.append((start, stop, chosen))
    return joined


def _changes_side(positions: Array, before: _Span, after: _Span, name: str) -> bool:
    sides = {acting_side(positions[start * STRIDE : stop * STRIDE], name) for start, stop, _ in (before, after)}
    return len(sides - {None}) > 1


def evidence_for(probabilities: Array, chosen: int, classes: Sequence[str]) -> tuple[float, ...]:
    """A constant, the class's odds overall and against its nearest rival, the length, and whether it is a rest."""
    means, resting = probabilities.mean(axis=0), np.array([name in _RESTS for name in classes])
    rivals = np.where(resting & ~resting[chosen], 0, means)
    rivals[chosen] = 0
    odds = (means[chosen] + 0.01) / (1.01 - means[chosen])
    lead = (means[chosen] + 0.01) / (rivals.max() + 0.01)
    seconds = min(len(probabilities) / STEPS_PER_SECOND, 4)
    return 1.0, float(np.log(odds)), float(np.log(lead)), float(np.log(seconds)), float(resting[chosen])
