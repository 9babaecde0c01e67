"""When each foot is on the ground, and how the ground slides under a body that is animated in place."""

import numpy as np

from kinescribe.motion.kinematics.filters import top_hat
from kinescribe.motion.kinematics.geometry import length, middle, per_second, runs, smoothed
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HEAD, HIPS, Array
from kinescribe.motion.kinematics.quantiles import median

_HEEL_RAISED = 0.13  # legs; the ankle is this far up while the toes are still down
_LONGEST_FLIGHT = round(1.5 * FPS)
_STRAYS = 0.45  # legs that a body may lunge or sway from its place


def stays_in_place(positions: Array) -> bool:
    pelvis = middle(positions, HIPS)[:, ::2]
    return bool(length(pelvis - pelvis[0]).max() < _STRAYS)


def foot_slide(positions: Array) -> tuple[Array, float]:
    """The lower foot's mean velocity from the pelvis, and the share of the feet's movement that this accounts for."""
    feet = positions[:, ANKLES]
    velocities = per_second(feet - middle(positions, HIPS)[:, None]) * [1, 0, 1]
    above = feet[..., 1] - feet[:, ::-1, 1]
    is_lower = 0.5 - 0.5 * np.tanh(above / (0.3 * np.ptp(above) + 0.002))
    slide = (velocities * is_lower[..., None]).sum(axis=1).mean(axis=0)
    return slide, float(length(slide) / (length(velocities).mean() + 1e-6))


def contacts(positions: Array) -> list[list[tuple[int, int]]]:
    """For the left foot and the right, the (start, stop) of each time that it is low and moves with the ground."""
    feet = positions[:, ANKLES]
    lowest = positions[:, :HEAD, 1].min(axis=1)
    floor = lowest - top_hat(lowest, _LONGEST_FLIGHT)  # it changes on stairs
    heights, velocities = feet[..., 1] - floor[:, None], per_second(feet)
    ground = np.zeros(3)
    if stays_in_place(positions) and (is_flat := heights < heights.min() + 0.03).any():
        ground = median(velocities[is_flat]) * [1, 0, 1]
    pace = smoothed(length(per_second(middle(positions, HIPS))[:, ::2] - ground[::2]), 0.2)
    is_down = (heights < _HEEL_RAISED) & (length(velocities - ground) < 0.45 + 0.45 * pace[:, None])
    is_down[1:-1] |= is_down[:-2] & is_down[2:]
    return [[run for run in runs(foot) if run[1] - run[0] > 1] for foot in is_down.T]
