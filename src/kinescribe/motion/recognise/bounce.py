"""Tell a slow run from a walk by when the pelvis is highest: with the feet apart in a run, and together in a walk."""

import numpy as np

from kinescribe.motion.actions import RUN, WALK
from kinescribe.motion.kinematics.features import STEPS_PER_SECOND, step_centres
from kinescribe.motion.kinematics.filters import gaussian
from kinescribe.motion.kinematics.geometry import across, length, middle
from kinescribe.motion.kinematics.joints import ANKLES, HIPS, Array

_MOST_LOG_ODDS = 3.5
_SLOWEST = 0.5  # legs a second; a cycle that stays in place was probably keyed, and need not obey physics


def by_the_bounce(positions: Array, probabilities: Array, classes: tuple[str, ...]) -> Array:
    """The body's probabilities, with some of walking's given to running wherever the body bounces like a runner."""
    poses = positions[step_centres(len(positions))]
    if len(poses) < STEPS_PER_SECOND:
        return probabilities
    pelvis = middle(poses, HIPS)
    signals = np.column_stack([pelvis[:, 1], length(across(poses, ANKLES)[:, ::2])])
    height, stride = (signals - gaussian(signals, 2.5)).T
    speed = length(np.gradient(pelvis[:, ::2], axis=0)) * STEPS_PER_SECOND
    both, heights, strides, speed = gaussian(np.column_stack([height * stride, height**2, stride**2, speed]), 4).T
    correlation = both / np.sqrt(heights * strides + 1e-8) * (speed > _SLOWEST)
    walking, running = (probabilities[:, classes.index(name)] for name in (WALK, RUN))
    raised = running * np.exp(np.interp(correlation, [0.3, 0.8], [0, _MOST_LOG_ODDS]))
    shifted, share = probabilities.copy(), raised / (raised + walking + 1e-12)
    shifted[:, classes.index(RUN)] = share * (walking + running)
    shifted[:, classes.index(WALK)] = (1 - share) * (walking + running)
    return shifted
