"""Turn the frame head's scores into segments, each with the evidence for it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.motion.actions import NO_GESTURE, OTHER, STAND, WALK, definition_of
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND, STRIDE
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.model.networks import Model, Settings
from kinescribe.motion.recognise.confidence import Evidence, evidence_for, is_resting
from kinescribe.motion.recognise.viterbi import best_path

_REST, _STROKE, _ACTION = range(3)
# Going straight from one action into another is dear, except for a push and a pull, which often come together.
_CHANGE_COSTS = np.array([[3.0, 3.0, 3.0], [3.0, 1.0, 5.5], [3.0, 5.5, 5.5]])
_SHORTEST_STEPS = 4
_MARGIN = FPS // 5
# What may fill a pause that doesn't end an action, and for how many seconds.
_WITHIN_ACTION = {NO_GESTURE: 0.5, STAND: 0.5, OTHER: 0.5}
_BETWEEN_REPEATS = {NO_GESTURE: 2.5, STAND: 2.5, OTHER: 1.5, WALK: 1.5}

_Span = tuple[int, int, int]
"""Its first step, the step after its last, and its class."""


@dataclass(frozen=True)
class Segment:
    start: int
    """In body frames."""
    stop: int
    action: str
    arms_only: bool = False
    evidence: tuple[tuple[str, Evidence], ...] = ()
    """What it may be called, from its action to the broadest, each with the evidence for that."""
    confidence: float = 0.0
    noise: bool = False

    @property
    def frames(self) -> slice:
        return slice(self.start, self.stop)

    @property
    def frames_with_margin(self) -> slice:
        """The frames and a few more on each side, since the network's edges may clip a repetition."""
        return slice(max(self.start - _MARGIN, 0), self.stop + _MARGIN)


def track_segments(
    log_probabilities: Array, states: Array, classes: tuple[str, ...], positions: Array, model: Model, is_edited: bool
) -> list[Segment]:
    """The segments on one track."""
    sided = {name for name, action in model.actions.items() if action.part}
    kinds = [_REST if is_resting(name) else _STROKE if definition_of(name).alternates else _ACTION for name in classes]
    path = best_path(log_probabilities, np.array(kinds), _CHANGE_COSTS)
    _absorb_flickers(path, log_probabilities)
    spans = _joined_over_pauses(_spans(path), classes, positions, sided)
    probabilities = np.exp(log_probabilities)

    def segment(start: int, stop: int, chosen: int) -> Segment:
        steps = start + np.flatnonzero(path[start:stop] == chosen)
        evidence = tuple(
            (name, evidence_for(probabilities[steps], states[steps], columns, classes, model, is_edited))
            for name, columns in names_for(classes[chosen], classes, model.settings)
        )
        frames = start * STRIDE, min(stop * STRIDE, len(positions))
        return Segment(*frames, classes[chosen], arms_only=NO_GESTURE in classes, evidence=evidence)

    return [segment(*span) for span in spans if classes[span[2]] != NO_GESTURE]


def names_for(action: str, classes: tuple[str, ...], settings: Settings) -> list[tuple[str, list[int]]]:
    """The action and each that it is a kind of, the narrowest first, with the classes that count towards each."""
    broader = sorted((len(kinds), name) for name, kinds in settings.kinds.items() if action in kinds and name != action)
    names = [action, *(name for _, name in broader if not is_resting(action))]
    counted = {name: dict.fromkeys([action, *settings.kinds.get(name, ())]) for name in names}
    return [(name, [classes.index(kind) for kind in kinds if kind in classes]) for name, kinds in counted.items()]


def longest_pause(action: str) -> float:
    """The seconds of rest after which the action, if it comes again, is a new segment."""
    return 0 if is_resting(action) else max(_pauses_in(action).values())


def _pauses_in(action: str) -> dict[str, float]:
    return _BETWEEN_REPEATS if definition_of(action).count else _WITHIN_ACTION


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
    """Join repeats of an action across short pauses, so that three kicks are one cue, unless the side changes."""
    joined = spans[:2]
    for before, pause, after in zip(spans, spans[1:], spans[2:], strict=False):
        (start, stop, chosen), name = after, classes[after[2]]
        longest = _pauses_in(name).get(
            NO_GESTURE if definition_of(classes[pause[2]]).is_stance else classes[pause[2]], 0
        )
        resumes = before[2] == chosen and not is_resting(name) and pause[1] - pause[0] <= longest * STEPS_PER_SECOND
        if resumes and joined[-1] == pause and not (name in sided and _changes_side(positions, before, after, name)):
            start = joined[-2][0]
            del joined[-2:]
        joined.append((start, stop, chosen))
    return joined


def _changes_side(positions: Array, before: _Span, after: _Span, name: str) -> bool:
    sides = {acting_side(positions[start * STRIDE : stop * STRIDE], name) for start, stop, _ in (before, after)}
    return len(sides - {None}) > 1
