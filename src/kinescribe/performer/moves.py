"""Whole-body movements. Each starts and ends standing; `style` varies how it is done."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.performer.gaits import WAYS
from kinescribe.performer.gestures import LIMBS_OF
from kinescribe.performer.puppet import HANGING, Controls, eased, there_and_back

_ARMS_AHEAD = np.array([[0.1, -0.1, 1], [0, 0, 1]]) - HANGING
_ARMS_OUT = np.array([[1, 0.1, 0.1], [1, 0.2, 0.1]]) - HANGING
_ARMS_UP = np.array([[0.4, 1, 0.1], [0.1, 1, 0.1]]) - HANGING


def jump(style: Generator, count: int = 1, direction: str = "in place") -> Controls:
    down, push, air = style.uniform(0.2, 0.5), style.uniform(0.14, 0.22), style.uniform(0.28, 0.55)
    controls = Controls.still(2 * (down + push) + air)
    times, depth = controls.times, style.uniform(0.1, 0.35)
    off, on = down + push, down + push + air
    flight = np.clip((times - off) / air, 0, 1)
    height = 1.44 * air**2 * 4 * flight * (1 - flight)  # free fall, in legs
    crouch = eased(times, [(0, 0), (down, 1), (off, 0), (on, 0), (on + push, 0.9), (controls.seconds, 0)])
    controls.pelvis[:, 1] = smoothed(height - depth * crouch, 0.03)
    controls.pelvis[:, 2] = -0.4 * depth * crouch
    controls.feet[..., 1] = (height * style.uniform(1, 1.7))[:, None]
    controls.spine[:, 0] = crouch * depth * style.uniform(0.8, 2.5)
    travel = eased(times, [(down, 0), (on + push, style.uniform(0.6, 1.3))])
    controls.velocity = np.gradient(travel)[:, None] * FPS * np.sign(WAYS[direction])
    swing = eased(times, [(0, 0), (down, -0.4), (off + 0.1, 1), (on + push, 0.3), (controls.seconds, 0)])
    arms = _ARMS_AHEAD if style.random() < 0.7 else (_ARMS_UP + 0.5 * _ARMS_AHEAD)
    controls.arms[:] = (swing * style.uniform(0, 1))[:, None, None, None] * arms
    return Controls.joined([controls] * count)


def hop(style: Generator, count: int = 6, side: str = "both") -> Controls:
    """Small bounces with no pause, as over a rope, on one foot or both."""
    period = style.uniform(0.38, 0.62)
    controls, effort = there_and_back(0.2, count * period - 0.4, 0.2)
    bounce = -np.sin(2 * np.pi * controls.times / period + 0.6) * effort * style.uniform(0.07, 0.16)
    controls.pelvis[:, 1] = bounce
    controls.feet[..., 1] = smoothed(np.maximum(bounce + 0.02, 0), 0.02)[:, None] * style.uniform(1, 1.6)
    if side != "both":
        controls.feet[:, 1 - LIMBS_OF[side][0]] += np.outer(effort, [0, style.uniform(0.15, 0.4), -0.25])
    controls.arms[:, :, 1] = effort[:, None, None] * style.uniform(0, [1, 1, 1.5])
    return controls


def jumping_jacks(style: Generator, count: int = 4) -> Controls:
    period = style.uniform(0.8, 1.25)
    controls = Controls.still(count * period)
    angle = 2 * np.pi * controls.times / period
    spread = (1 - np.cos(angle)) / 2
    lift = style.uniform(0.06, 0.13) * np.sin(angle) ** 2
    effort = eased(controls.times, [(0, 0), (0.15, 1), (controls.seconds - 0.15, 1), (controls.seconds, 0)])
    controls.feet[..., 0] = (style.uniform(0.18, 0.4) * np.clip(1.6 * spread - 0.3, 0, 1))[:, None]
    controls.feet[..., 1] = lift[:, None]
    controls.pelvis[:, 1] = 1.6 * lift - style.uniform(0.05, 0.12) * effort
    top = style.uniform(2.1, 2.9)
    for bone, angle in enumerate((0.12 + top * spread, 0.06 + (top + style.uniform(0, 0.7)) * spread)):
        direction = np.stack([np.sin(angle), -np.cos(angle), np.full_like(angle, HANGING[bone, 2])], axis=-1)
        controls.arms[:, :, bone] = (direction - HANGING[bone])[:, None]
    return controls


def kick(style: Generator, side: str = "right", count: int = 1) -> Controls:
    ready, strike, back = style.uniform(0.22, 0.4), style.uniform(0.12, 0.22), style.uniform(0.3, 0.5)
    controls, effort = there_and_back(ready + strike, 0, strike + back)
    bearing, height = style.choice([0, 0, 1.3]) + style.uniform(-0.1, 0.3), style.uniform(0.8, 2.0)
    height += 0.6 * (style.random() < 0.2)  # head high
    way = np.array([np.sin(bearing), 0, np.cos(bearing)])
    chamber = way * style.uniform(-0.25, 0.15) + [0, style.uniform(0.2, 0.3) * height, 0]
    target = way * np.sin(height) + [0, 1 - np.cos(height), 0]
    if style.random() < 0.25:  # a straight leg swings up
        chamber = way * np.sin(height / 3) + [0, 1 - np.cos(height / 3), 0]
    keys = [
        (0, 0),
        (ready, chamber),
        (ready + strike, target),
        (ready + 2 * strike, chamber * 0.5 + target * 0.3),
    ]
    controls.feet[:, LIMBS_OF[side][0]] = smoothed(eased(controls.times, [*keys, (controls.seconds, 0)]), 0.03)
    lean = effort * style.uniform(0, 0.25) * height
    controls.spine[:, 0], controls.spine[:, 2] = -lean * way[2], lean * way[0] * (1 if side == "left" else -1)
    controls.pelvis[:, 1] = -0.03 * effort
    controls.arms[:] = effort[:, None, None, None] * style.uniform(0, 1.2) * _ARMS_OUT
    if bearing > 1 and style.random() < 0.6:  # the hips turn into a roundhouse kick
        controls.turning = np.gradient(effort) * FPS * style.uniform(0.6, 1.5) * (-1 if side == "left" else 1)
    return Controls.joined([controls] * count)


def squat(style: Generator, count: int = 1) -> Controls:
    controls, effort = there_and_back(style.uniform(0.6, 1.2), style.uniform(0, 0.25), style.uniform(0.6, 1.1))
    controls.pelvis = effort[:, None] * [0, -style.uniform(0.33, 0.62), -style.uniform(0.1, 0.25)]
    controls.spine[:, 0] = effort * style.uniform(0.2, 0.7)
    controls.arms[:] = effort[:, None, None, None] * style.uniform(0.2, 1.3) * _ARMS_AHEAD
    return Controls.joined([controls] * count)


def bend(style: Generator, count: int = 1) -> Controls:
    controls, effort = there_and_back(style.uniform(0.5, 1.3), style.uniform(0.1, 1.4), style.uniform(0.5, 1.3))
    lean = style.uniform(0.45, 1.5)
    controls.spine[:, 0] = effort * lean
    controls.pelvis = effort[:, None] * [0, -style.uniform(0.005, 0.03), -0.1 * lean]
    controls.arms[..., 2] = (effort * lean * style.uniform(-0.1, 0.5))[:, None, None]
    return Controls.joined([controls] * count)


def pick_up(style: Generator, side: str = "right") -> Controls:
    controls, effort = there_and_back(style.uniform(0.7, 1.2), style.uniform(0.1, 0.5), style.uniform(0.7, 1.2))
    drop = style.uniform(0.15, 0.55)
    lean = 1.85 - 1.5 * drop
    controls.pelvis = effort[:, None] * [0, -drop, -0.2]
    controls.spine[:, 0] = effort * lean
    controls.spine[:, 1] = effort * {"left": -0.3, "right": 0.3, "both": 0}[side]
    down = np.array([0, -np.cos(lean + 0.2), np.sin(lean + 0.2)]) - HANGING
    controls.arms[:, :, 1, 2] = 0.6 * effort[:, None]
    controls.arms[:, LIMBS_OF[side]] = effort[:, None, None, None] * down
    return controls


def sit(style: Generator, down: float = 1.3, seated: float = 2, up: float = 1.2) -> Controls:
    """Sits down, stays, and stands up, taking the given seconds for each."""
    controls, lowered = there_and_back(down, seated, up)
    on_floor = style.random() < 0.2
    drop, back = style.uniform([0.92, 0.4], [0.98, 0.95]) if on_floor else style.uniform([0.3, 0.36], [0.55, 0.55])
    controls.pelvis = lowered[:, None] * [0, -drop, -back]
    controls.spine[:, 0] = np.sin(np.pi * lowered) * style.uniform(0.3, 0.8) + lowered * style.uniform(-0.2, 0.2)
    controls.arms[:, :, 1, 2] = (lowered * style.uniform(0.5, 2))[:, None]
    return controls


def crouch(style: Generator, down: float = 1, crouching: float = 3, up: float = 1) -> Controls:
    """Crouches, stays, and stands up, taking the given seconds for each."""
    controls, lowered = there_and_back(down, crouching, up)
    controls.pelvis = lowered[:, None] * [0, -style.uniform(0.5, 0.75), -style.uniform(0.02, 0.2)]
    controls.spine[:, 0] = lowered * style.uniform(0.2, 1)
    controls.arms[..., 2] = lowered[:, None, None] * style.uniform(0.3, 2.5, (2, 2))
    return controls


def kneel(style: Generator, down: float = 1.5, kneeling: float = 2, up: float = 1.4) -> Controls:
    """Kneels on one knee or both, stays, and stands up, taking the given seconds for each."""
    controls, lowered = there_and_back(down, kneeling, up)
    stepped = np.minimum(2 * lowered, 1)
    first, behind = style.integers(2), 0.52 - 0.48 * style.random() ** 1.5
    # The knee stays on the ground, whether the pelvis is above it or back on the heel.
    controls.pelvis[:, 1] = -(lowered**1.5) * (0.99 - np.sqrt(0.25 - (0.5 - behind) ** 2) - 0.03 * (behind < 0.2))
    controls.feet[:, first, 2] = -stepped * behind
    controls.feet[:, first, 1] = 0.08 * np.sin(np.pi * stepped)
    lean = 1.3 * style.random() ** 2
    ahead = stepped * style.uniform(0.25, 0.5)
    controls.feet[:, 1 - first, 2] = ahead if style.random() < 0.6 else ahead * (1 - lowered) - behind * lowered**3
    controls.spine[:, 0] = np.sin(np.pi * lowered) * style.uniform(0.1, 0.6) + lowered * lean
    controls.arms[..., 2] = lowered[:, None, None] * style.uniform(0, 1 + 2 * lean, (2, 2))
    return controls


def cartwheel(style: Generator, direction: str = "left") -> Controls:
    ready, over = style.uniform(0.35, 0.6), style.uniform(1.2, 1.9)
    controls, effort = there_and_back(ready, over, ready)
    progress = eased(controls.times, [(ready / 2, 0), (over + 1.5 * ready, 1)])
    way = 1 if direction == "left" else -1
    controls.roll = -way * 2 * np.pi * progress
    controls.velocity[:, 0] = way * style.uniform(1.8, 2.8) * np.gradient(progress) * FPS
    controls.feet[..., 0] = (effort * 0.2 + np.sin(np.pi * progress) * style.uniform(0.2, 0.8))[:, None]
    controls.pelvis[:, 1] = -0.06 * effort - 0.1 * np.sin(controls.roll) ** 2
    controls.spine[:, 2] = style.uniform(0.2, 0.6) * np.sin(controls.roll)
    controls.spine[:, 0] = style.uniform(0, 0.5) * np.sin(np.pi * progress)
    rise = effort[:, None, None, None]
    controls.arms[:] = rise * _ARMS_UP + 2 * rise * (1 - rise) * (_ARMS_OUT - _ARMS_UP / 2)
    return controls
