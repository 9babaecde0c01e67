"""The evidence for a segment's action, and the chance that it gives of the action being right."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kinescribe.motion.actions import NO_GESTURE, is_rest
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.networks import Model, Settings

_UNVALIDATED_TRUST = 0.7  # shrinks the log-odds of an action that could not be tested
_USUAL_COSINE = 0.75

Evidence = tuple[float, ...]


def is_resting(name: str) -> bool:
    """Whether a class is its track's way of doing nothing."""
    return name == NO_GESTURE or is_rest(name)


@cache
def resting(classes: tuple[str, ...]) -> Array:
    return np.array([is_resting(name) for name in classes])


def evidence_for(
    probabilities: Array, states: Array, chosen: Sequence[int], classes: tuple[str, ...], model: Model, is_edited: bool
) -> Evidence:
    """What `calibrated` weighs. `probabilities` and `states` have a row for each of the segment's steps.

    It is a constant; the chosen classes' odds, overall and against their nearest rival; the length; a flag for a rest;
    the likeness to their prototypes; and a flag for a clip that an animator edited, which is harder than a recording.
    """
    means, rests = probabilities.mean(axis=0), resting(classes)
    own, at_rest = float(means[chosen].sum()), rests[chosen[0]]
    rivals = np.where(rests & ~at_rest, 0, means)
    rivals[chosen] = 0
    odds, lead = (own + 0.01) / (1.01 - min(own, 1)), (own + 0.01) / (rivals.max() + 0.01)
    seconds = min(len(probabilities) / STEPS_PER_SECOND, 4)
    likeness = _likeness(states.mean(axis=0), [classes[at] for at in chosen], model)
    return 1.0, *np.log([odds, lead, seconds]).tolist(), float(at_rest), likeness, float(is_edited)


def _likeness(state: Array, names: Sequence[str], model: Model) -> float:
    """Tenths by which the state's cosine with the nearest prototype is above the usual. A taught class has none.

    A network gives a move that it never saw to some class, often firmly, but its state is far from that class's own.
    """
    if names[0] not in model.prototypes:
        return 0.0
    cosine = max(state @ model.prototypes[name] for name in names if name in model.prototypes) / np.linalg.norm(state)
    return 10 * (float(cosine) - _USUAL_COSINE)


def calibrated(action: str, evidence: Evidence, settings: Settings) -> float:
    """The chance that the action is right."""
    trust = _UNVALIDATED_TRUST if action in settings.unvalidated else 1
    log_odds = np.dot(settings.calibration, evidence[: len(settings.calibration)]) + settings.offsets.get(action, 0)
    return float(1 / (1 + np.exp(-trust * log_odds)))
