"""The likeliest run of classes when every change has a cost: the Viterbi algorithm, vectorised for long takes."""

import numpy as np

from kinescribe.motion.kinematics.joints import Array

_MOST_FRONTS, _CLOSEST_FRONTS = 128, 16


def best_path(log_probabilities: Array, kinds: Array, change_costs: Array) -> Array:
    """The best class for each step. A change costs what the symmetric table gives for the two classes' kinds."""
    scores, stays = _forward(log_probabilities, kinds, change_costs)
    chosen = int(scores[-1].argmax())
    path, costs = [chosen] * len(stays), change_costs[kinds][:, kinds]
    for step in range(len(stays) - 1, 0, -1):
        if not stays.item(step, chosen):
            chosen = int((scores[step] - costs[chosen]).argmax())
        path[step - 1] = chosen
    return np.array(path)


def _forward(log_probabilities: Array, kinds: Array, change_costs: Array) -> tuple[Array, Array]:
    """Each class's score before each step and after the last, less the best; and whether it is best reached by staying.

    The scores soon forget where they began. So the recursion starts at many places at once, and each front goes on
    until it repeats what the one ahead of it wrote. The result is exact.
    """
    steps, classes = log_probabilities.shape
    by_kind = kinds.argsort()
    firsts = np.flatnonzero(np.diff(kinds[by_kind], prepend=-1))
    costs = change_costs[kinds[by_kind[firsts]]][:, None, kinds]  # from each kind that there is, to each class
    scores, stays = np.ones((steps + 1, classes)), np.empty((steps, classes), bool)  # no score that is written is 1
    fronts = np.arange(0, steps, max(steps // _MOST_FRONTS, _CLOSEST_FRONTS))
    while len(fronts):
        before = scores[fronts]
        leaders = np.maximum.reduceat(before.T[by_kind], firsts)
        arrivals = np.maximum(before, (leaders[..., None] - costs).max(axis=0))
        stays[fronts] = arrivals == before
        arrivals += log_probabilities[fronts]
        arrivals -= arrivals.max(axis=1, keepdims=True)
        fronts += 1
        is_news = (arrivals != scores[fronts]).any(axis=1)
        scores[fronts] = arrivals
        fronts = fronts[is_news & (fronts < steps)]
    return scores, stays
