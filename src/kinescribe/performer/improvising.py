"""Improvised movement: dancing, and movement that has no name. Each starts and ends at rest."""

from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from kinescribe.motion.kinematics.geometry import smoothed, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.performer.gestures import LIMBS_OF, arm_at_angles, reaching
from kinescribe.performer.puppet import HANGING, Controls, eased, there_and_back


def _any_arm(style: Generator, highest: float = 2.0) -> Array:
    lift = style.uniform(0.2, highest)
    return arm_at_angles(style.uniform(-0.3, 2.2), lift, lift + style.uniform(0, 1.5), style.uniform(0, 1.6))


def _through(controls: Controls, moments: Array, poses: list[Array], rest: Array | float = 0) -> Array:
    """Ease from rest through a pose at each moment, and back."""
    return eased(controls.times, [(0, rest), *zip(moments, poses, strict=True), (controls.seconds, rest)])


def _dwelling(style: Generator, count: int, pace: float, hold: float) -> tuple[Controls, Array]:
    """Still controls, and the moments of reaching and leaving each of `count` poses."""
    spans = style.uniform([0.7 * pace, 0.01], [1.3 * pace, hold], (count, 2)).ravel()
    moments = np.cumsum(spans) + 0.15
    return Controls.still(moments[-1] + pace + 0.3), moments


def _holding(controls: Controls, moments: Array, poses: ArrayLike, rest: Array | float = 0) -> Array:
    """Ease through the poses at `_dwelling`'s moments, staying in each."""
    return _through(controls, moments, list(np.repeat(poses, 2, axis=0)), rest)


def fidget(style: Generator, side: str = "both", seconds: float = 4) -> Controls:
    """Aimless arm movement."""
    controls = Controls.still(seconds)
    for hand in LIMBS_OF[side]:
        moments = np.linspace(0, seconds, max(round(seconds / style.uniform(0.4, 1.0)), 3) + 1)[1:-1]
        controls.arms[:, hand] = _through(controls, moments, [_any_arm(style) for _ in moments], HANGING) - HANGING
    if side == "both" and style.random() < 0.4:
        controls.arms[:, 1] = controls.arms[:, 0]
    return controls


def gesticulate(style: Generator, side: str = "right") -> Controls:
    """Points, presents, shrugs, beckons or touches the body: one or two poses below the head, held or repeated."""

    def any_pose() -> Array:
        lift = style.uniform(0.7, 1.6)
        poses = [
            arm_at_angles(style.uniform(-0.3, 1.8), lift, lift + style.uniform(0, 0.25)),
            arm_at_angles(style.uniform(0, 1.6), lift - 0.6, style.uniform(1.2, 1.9), style.uniform(-0.3, 1.2)),
            reaching(style.uniform([-0.4, -0.45, 0.1], [-0.1, 0.05, 0.2]), np.array([1, -0.7, 0])),
        ]
        return poses[style.integers(len(poses))]

    repeats = style.random() < 0.35
    poses = [any_pose() for _ in range(2 if repeats else style.integers(1, 3))] * (style.integers(2, 5) ** repeats)
    controls, moments = _dwelling(style, len(poses), style.uniform(0.3, 0.9), 0.1 if repeats else 1.8)
    controls.arms[:, LIMBS_OF[side]] = (_holding(controls, moments, poses, HANGING) - HANGING)[:, None]
    return controls


def contort(style: Generator) -> Controls:
    """Slowly into odd poses of the whole body and out again, as in stretching or yoga."""
    count, lifted = int(style.integers(1, 3)), style.integers(2)
    controls, moments = _dwelling(style, count, style.uniform(0.9, 1.8), 2.5)
    through = partial(_holding, controls, moments)
    arms = np.array([[_any_arm(style, 3)] * 2 if style.random() < 0.5 else [_any_arm(style, 3), _any_arm(style)]])
    controls.arms = through(np.repeat(arms, count, axis=0), HANGING) - HANGING
    controls.spine = through(style.uniform([-0.6, -0.7, -0.5], [1.0, 0.7, 0.5], (count, 3)))
    if style.random() < 0.6:  # on one leg
        bearing, angle, reach = style.uniform([0, 0.6, 0.5], [3.1, 1.8, 1], (count, 3)).T
        way = np.stack([np.sin(bearing) * np.sin(angle), -np.cos(angle), np.cos(bearing) * np.sin(angle)], axis=1)
        controls.feet[:, lifted] = through(unit(way) * reach[:, None] + [0, 1, 0])
    else:
        spread = style.uniform(0.3, 0.65, (count, 1))
        controls.feet[..., 0] = through(spread)
        controls.pelvis[:, 1:2] = through(-(spread**2) * 0.6)
    return controls


def flail(style: Generator, seconds: float = 4) -> Controls:
    """Aimless movement of every limb."""
    controls = fidget(style, "both", seconds)
    _, effort = there_and_back(0.4, seconds - 0.8, 0.4)
    blur = style.uniform(0.08, 0.4)

    def drift(*sizes: float) -> Array:
        noise = smoothed(style.normal(size=(len(controls.roll) + 60, 3)), blur)[30:-30]
        return noise / noise.std() * sizes * np.resize(effort, len(noise))[:, None]

    controls.spine = drift(0.4, 0.4, 0.3)
    controls.pelvis = drift(0.1, 0.12, 0.1) - [0, 0.1, 0]
    controls.feet = np.stack([drift(0.2, 0.25, 0.3), drift(0.2, 0.25, 0.3)], axis=1)
    return controls


def dance(style: Generator, beats: int = 10) -> Controls:
    """Knees, hips, feet and arms all keep one beat, in a figure that goes to one side and then the other."""
    beat = style.uniform(0.33, 0.65)
    controls, effort = there_and_back(beat, (beats - 2) * beat, beat)
    count = controls.times / beat
    sway = np.sin(np.pi * count) * effort
    bounce = style.uniform(0.01, 0.05) * np.cos(2 * np.pi * count)
    controls.pelvis[:, 0] = style.uniform(0.04, 0.16) * sway
    controls.pelvis[:, 1] = -effort * (style.uniform(0.05, 0.2) + bounce)
    controls.spine = np.outer(sway, style.uniform([-0.1, -0.5, -0.3], [0.1, 0.5, 0.3]))
    controls.spine[:, 0] += effort * (style.uniform(0, 0.35) + bounce * style.uniform(0, 4))
    controls.turning = np.cos(np.pi * count) * effort * style.uniform(-0.4, 0.4) * np.pi / beat
    step = style.uniform([-0.2, 0.02, -0.35], [0.4, 0.25, 0.35]) * style.uniform(0.3, 1)
    controls.feet = np.maximum(np.stack([-sway, sway], axis=1), 0)[..., None] * step
    controls.feet[..., 0] += effort[:, None] * style.uniform(0, 0.18)
    figure = [_any_arm(style, style.uniform(1, 2.8)) for _ in range(style.choice([2, 2, 4]))]
    numbers, delay = np.arange(1, beats), style.choice([0, len(figure) // 2, len(figure) // 2])
    for hand in range(2):
        poses = [figure[(number + hand * delay) % len(figure)] for number in numbers]
        controls.arms[:, hand] = _through(controls, (numbers + 0.3) * beat, poses, HANGING) - HANGING
    return controls
