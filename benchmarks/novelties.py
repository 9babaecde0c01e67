"""Moves outside the bundled model's vocabulary, to try teaching on. No recipe trains on them."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.performer.gaits import walk
from kinescribe.performer.gestures import LIMBS_OF, arm_at_angles, reaching
from kinescribe.performer.puppet import HANGING, Controls, eased, there_and_back


def lasso(style: Generator, side: str = "right", radius: float = 0.14) -> Controls:
    """One hand goes round in level circles above the head."""
    period, up = style.uniform(0.4, 0.7), style.uniform(0.35, 0.7)
    controls, effort = there_and_back(up, style.integers(2, 5) * period, up)
    angles = 2 * np.pi * controls.times / period
    circle = radius * style.uniform(0.75, 1.25) * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    arm = reaching(style.uniform([0, 0.4, 0], [0.1, 0.5, 0.1]) + circle, np.tile([1, -0.2, 0.3], (len(angles), 1)))
    controls.arms[:, LIMBS_OF[side][0]] = effort[:, None, None] * (arm - HANGING)
    return controls


def dab(style: Generator, side: str = "right") -> Controls:
    """One arm points out and up, and the face drops into the crook of the other."""
    controls, effort = there_and_back(style.uniform(0.25, 0.6), style.uniform(0.3, 1.2), style.uniform(0.4, 0.8))
    straight, lift = LIMBS_OF[side][0], style.uniform(1.7, 2.3)
    poses = [
        arm_at_angles(style.uniform(1.3, 1.8), lift, lift + style.uniform(0, 0.15)),
        arm_at_angles(style.uniform(0, 0.5), style.uniform(1.5, 1.9), lift, style.uniform(1.5, 1.9)),
    ]
    controls.arms[:, [straight, 1 - straight]] = effort[:, None, None, None] * (np.array(poses) - HANGING)
    controls.spine[:, 0] = effort * style.uniform(0.05, 0.35)
    controls.spine[:, 2] = effort * style.uniform(0, 0.2) * (1 if side == "left" else -1)
    return controls


def flap(style: Generator) -> Controls:
    """With the hands at the armpits, the elbows beat like a hen's wings."""
    period, up = style.uniform(0.4, 0.8), style.uniform(0.35, 0.7)
    controls, effort = there_and_back(up, style.integers(2, 6) * period, up)
    lift = style.uniform(0.7, 1) - style.uniform(0.25, 0.5) * np.cos(2 * np.pi * controls.times / period)
    pole = np.stack([np.sin(lift), -np.cos(lift), np.full_like(lift, -0.2)], axis=1)
    wrist = np.tile(style.uniform([-0.08, -0.12, 0.1], [0, -0.04, 0.16]), (len(lift), 1))
    controls.arms[:] = (effort[:, None, None] * (reaching(wrist, pole) - HANGING))[:, None]
    return controls


def curtsy(style: Generator, side: str = "right") -> Controls:
    """One foot goes behind the other, and the knees dip."""
    controls, effort = there_and_back(style.uniform(0.7, 1.3), style.uniform(0.1, 0.7), style.uniform(0.7, 1.2))
    stepped = np.minimum(1.8 * effort, 1)
    controls.feet[:, LIMBS_OF[side][0]] = np.outer(stepped, style.uniform([-0.35, 0.02, -0.45], [-0.15, 0.08, -0.2]))
    controls.pelvis = np.outer(effort**2, [0, -style.uniform(0.1, 0.28), -0.08])
    controls.spine[:, 0] = effort**2 * style.uniform(0.05, 0.4)
    lift = style.uniform(0.25, 0.8)
    arm = arm_at_angles(style.uniform(0.9, 1.6), lift, lift + style.uniform(0, 0.4))
    controls.arms[:] = (effort[:, None, None] * (arm - HANGING))[:, None]
    return controls


def stomp(style: Generator, side: str = "right") -> Controls:
    up, down = style.uniform(0.3, 0.6), style.uniform(0.1, 0.18)
    controls = Controls.still(up + down + style.uniform(0.1, 0.4))
    lifted = eased(controls.times, [(0, 0), (up, 1), (up + down, 0)])
    controls.feet[:, LIMBS_OF[side][0]] = np.outer(lifted, style.uniform([0, 0.22, 0], [0.1, 0.5, 0.18]))
    controls.pelvis[:, 1] = eased(
        controls.times, [(up, 0), (up + down, -style.uniform(0, 0.07)), (controls.seconds, 0)]
    )
    controls.arms[:, :, 1, 2] = lifted[:, None] * style.uniform(0, 1)
    return Controls.joined([controls] * int(style.integers(2, 5)))


def waddle(style: Generator, side: str = "right") -> Controls:
    """The feet are wide apart, the arms stick out, and the trunk rocks over each foot in turn. It has no side."""
    controls = walk(style, style.uniform(3, 5), speed=style.uniform(0.45, 0.8))
    lifts = controls.feet[..., 1] / controls.feet[..., 1].max()
    controls.feet[..., 0] += style.uniform(0.06, 0.14)
    controls.spine[:, 2] += smoothed(lifts[:, 0] - lifts[:, 1], 0.08) * style.uniform(0.25, 0.4)
    lift = style.uniform(0.3, 0.55)
    controls.arms[:] = arm_at_angles(np.pi / 2, lift, lift) - HANGING
    return controls
