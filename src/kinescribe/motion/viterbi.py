"""The likeliest run of classes when every change has a price."""

import numpy as np

from kinescribe.motion.joints import Array


def best_path(log_probabilities: Array, change_costs: Array) -> Array:
    """One class a step, for (steps, classes) and a symmetric (classes, classes) of costs."""
    steps, classes = log_probabilities.shape
    came_from = np.zeros((steps, classes), np.int16)
    every = np.arange(classes)
    scores = log_probabilities[0].astype(float)
    for step in range(1, steps):
        arrivals = scores - change_costs
        came_from[step] = best = arrivals.argmax(axis=1)
        scores = arrivals[every, best] + log_probabilities[step]
    path = np.empty(steps, int)
    path[-1] = scores.argmax()
    for step in range(steps - 1, 0, -1):
        path[step - 1] = came_from[step, path[step]]
    return path
