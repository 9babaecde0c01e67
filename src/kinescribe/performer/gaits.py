"""The performer's gaits: walking, running, skipping, crawling and turning. `style` varies how each is done."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.performer.puppet import HANGING, OUTWARD, Controls, eased, there_and_back

WAYS = {
    "forward": (0, 0, 1),
    "backward": (0, 0, -0.8),
    "left": (0.45, 0, 0),
    "right": (-0.45, 0, 0),
    "in place": (0, 0, 0),
}


def _steps(
    seconds: float, period: float, velocity: Array, lift: float, planted: float
) -> tuple[Controls, Array, Array]:
    """Feet that stay put on the ground for `planted` of each cycle. Also returns the phase and the effort."""
    controls, effort = there_and_back(0.3, seconds - 0.6, 0.3)
    phase = (controls.times[:, None] / period + [0, 0.5]) % 1
    swing = np.clip((phase - planted) / (1 - planted), 0, 1)
    place = np.where(phase < planted, 0.5 - phase / planted, -np.cos(np.pi * swing) / 2)
    feet = place[..., None] * velocity * period * planted * OUTWARD
    feet[..., 0] += abs(velocity[0]) * period * planted * 0.3
    feet[..., 1] = lift * np.sin(np.pi * swing**0.7)
    controls.feet = smoothed(feet, 0.025) * effort[:, None, None]
    controls.velocity = effort[:, None] * velocity
    return controls, phase, effort


def _swing_arms(controls: Controls, phase: Array, effort: Array, reach: float, elbow: float, ahead: float = 0) -> None:
    upper = ahead - reach * np.cos(2 * np.pi * phase) - 0.15 * elbow
    for bone, angle in enumerate((upper, upper + elbow)):
        direction = np.stack([np.full_like(angle, HANGING[bone, 0]), -np.cos(angle), np.sin(angle)], axis=-1)
        controls.arms[:, :, bone] = (direction - HANGING[bone]) * effort[:, None, None]


def walk(
    style: Generator,
    seconds: float = 4,
    direction: str = "forward",
    turn: float = 0,
    speed: float | None = None,
) -> Controls:
    """`turn` is in degrees, left positive; `speed` is in legs a second."""
    speed = speed or style.uniform(0.35, 2.1)
    period = style.uniform(1.08, 1.5) - 0.2 * speed
    lively = style.random() < 0.4
    velocity = np.array(WAYS[direction]) * speed
    lift = style.uniform(0.15, 0.35) if direction == "in place" else style.uniform(0.04, 0.1) + 0.06 * speed
    lift += lively * style.uniform(0, 0.18)
    controls, phase, effort = _steps(seconds, period, velocity, lift, planted=0.6 - 0.06 * lively)
    stride = np.linalg.norm(velocity) * period * 0.3
    dip = stride**2 * (0.25 + 0.15 * np.cos(4 * np.pi * (phase[:, 0] - 0.05))) + style.uniform(0, 0.03)
    controls.pelvis[:, 1] = -effort * dip
    controls.pelvis[:, 0] = effort * style.uniform(0.01, 0.04) * np.sin(2 * np.pi * phase[:, 0])
    controls.spine[:, 0] = effort * style.uniform(-0.05, 0.3)
    if lively:  # up on the toes once a step, or down into the knees
        spring = effort * style.uniform(0, 0.07) * (1 - np.cos(4 * np.pi * (phase[:, 0] - style.uniform(0, 0.5)))) / 2
        if style.random() < 0.5:
            controls.pelvis[:, 1] += spring
            controls.feet[..., 1] += spring[:, None]
        else:
            controls.pelvis[:, 1] -= 1.5 * spring
    reach, elbow = style.uniform([0.4, 0.2], [1.2, 1.8]) if lively else style.uniform([0.05, 0.1], [0.6, 0.7])
    _swing_arms(controls, phase, effort, reach, elbow)
    controls.spine[:, 1] = effort * 0.35 * reach * np.cos(2 * np.pi * phase[:, 0]) * style.random()
    turn_begins = style.uniform(0.15, 0.55) * seconds
    controls.turning = _turning(controls, turn, turn_begins, turn_begins + 0.3 * seconds)
    return controls


def run(style: Generator, seconds: float = 3, direction: str = "forward", speed: float | None = None) -> Controls:
    speed = speed or style.uniform(0.8, 4.2)
    velocity = np.array(WAYS[direction]) * speed
    spring = style.uniform(0.4, 1) if speed < 1.7 and direction != "in place" else 1  # a slow jog may be a shuffle
    lift = spring * (style.uniform(0.12, 0.25) + 0.06 * speed)
    controls, phase, effort = _steps(seconds, style.uniform(0.58, 0.8), velocity, lift, planted=0.34)
    bounce = spring * style.uniform(0.025, 0.05) * np.cos(4 * np.pi * (phase[:, 0] - 0.17))
    controls.pelvis[:, 1] = -effort * (0.06 + bounce)
    controls.spine[:, 0] = effort * style.uniform(0.05, 0.4)
    _swing_arms(controls, phase, effort, style.uniform(0.25, 0.8), style.uniform(1.2, 1.9))
    return controls


def skip(style: Generator, seconds: float = 4) -> Controls:
    """A step and a hop on each foot in turn."""
    period, velocity = style.uniform(0.95, 1.3), np.array([0, 0, style.uniform(1.2, 2.6)])
    controls, phase, effort = _steps(seconds, period, velocity * 0.6, style.uniform(0.1, 0.35), planted=0.5)
    flight = effort * style.uniform(0.1, 0.25) * np.sin(np.pi * np.clip((phase[:, 0] % 0.5 - 0.13) / 0.29, 0, 1))
    controls.velocity = effort[:, None] * velocity
    controls.pelvis[:, 1] = smoothed(1.2 * flight - 0.07 * effort, 0.03)
    controls.feet[..., 1] += flight[:, None]
    _swing_arms(
        controls,
        phase - style.uniform(0.1, 0.2) + 0.5,
        effort,
        style.uniform(0.2, 1),
        style.uniform(0.3, 1.6),
    )
    return controls


def crouch_walk(style: Generator, seconds: float = 4, direction: str = "forward") -> Controls:
    """Low throughout: unlike most moves, it neither starts nor ends standing."""
    controls = walk(style, seconds, direction, speed=style.uniform(0.5, 1.7))
    lean = style.uniform(0.3, 1.0)
    controls.pelvis += [0, -style.uniform(0.18, 0.5), -0.12 * lean]
    controls.spine[:, 0], controls.head[:, 1] = lean, -0.7 * lean
    controls.feet[..., 0] += style.uniform(0, 0.1)
    controls.arms += np.array([style.uniform(0, 0.8), 0, style.uniform(0.2, 1.2) * lean])
    return controls


def limp(style: Generator, side: str = "right", seconds: float = 4) -> Controls:
    """One leg is stiff or hurried over, and the trunk lurches to swing it."""
    controls, lame = walk(style, seconds, speed=style.uniform(0.45, 1.2)), ("left", "right").index(side)
    foot = controls.feet[:, lame]
    swinging = smoothed(foot[:, 1] / foot[:, 1].max(), 0.08)
    bearing = smoothed(controls.feet[:, 1 - lame, 1] / controls.feet[:, 1 - lame, 1].max(), 0.08)
    foot[:, 0] += swinging * style.uniform(0.02, 0.25)
    foot[:, 1] *= style.uniform(0.1, 0.5)
    foot[:, 2] = style.uniform(0.4, 0.8) * foot[:, 2] - controls.velocity[:, 2] * style.uniform(0, 0.25)
    controls.pelvis[:, 1] -= bearing * style.uniform(0.02, 0.1)
    controls.spine[:, 0] += style.uniform(0, 0.3) + bearing * style.uniform(0.05, 0.3)
    controls.spine[:, 2] += swinging * style.uniform(0.08, 0.35) * (-1) ** lame
    return controls


def stagger(style: Generator, seconds: float = 4) -> Controls:
    """Uneven steps that chase a swaying trunk."""
    controls = walk(style, seconds, style.choice(list(WAYS)), speed=style.uniform(0.3, 0.9))
    sway = smoothed(style.normal(size=(len(controls.roll) + 60, 4)), style.uniform(0.25, 0.45))[30:-30]
    sway *= style.uniform(0.12, 0.26) / sway.std()
    controls.spine += sway[:, :3]
    controls.head += 1.2 * sway[:, [3, 0]]
    controls.velocity[:, ::2] += 1.8 * sway[:, [2, 0]] * [-1, 1]
    controls.feet[..., 0] += 0.06 + 0.5 * sway[:, [2]] * [-1, 1]
    controls.pelvis[:, 1] -= 0.05 + 0.2 * abs(sway[:, 2])
    controls.arms[..., 0] += style.uniform(0, 0.5) + 2 * abs(sway[:, 1:3, None])
    return controls


def crawl(style: Generator, seconds: float = 4) -> Controls:
    """On hands and knees throughout: unlike the other moves, it neither starts nor ends standing."""
    period, speed = style.uniform(1, 1.9), style.uniform(0.3, 0.7) * style.choice([1, 1, -0.7])
    controls, phase, _ = _steps(seconds, period, np.array([0, 0, speed]), style.uniform(0.02, 0.1), planted=0.65)
    lean = style.uniform(1.3, 1.65)
    controls.feet[..., 2] -= style.uniform(0.35, 0.5)
    controls.pelvis[:, 1], controls.spine[:, 0] = -style.uniform(0.45, 0.56), lean
    _swing_arms(controls, phase, np.ones(len(phase)), speed * period * 0.5, 0, lean + style.uniform(0, 0.3))
    return controls


def _turning(controls: Controls, degrees: float, start: float, end: float) -> Array:
    return np.gradient(eased(controls.times, [(start, 0), (end, np.radians(degrees))])) * FPS


def turn(style: Generator, degrees: float = 90) -> Controls:
    seconds = style.uniform(0.7, 1.2) + abs(degrees) / style.uniform(130, 300)
    controls, _, effort = _steps(seconds, style.uniform(0.8, 1.2), np.zeros(3), style.uniform(0.02, 0.1), 0.55)
    controls.turning = _turning(controls, degrees, 0, seconds)
    controls.spine[:, 1] = effort * np.sign(degrees) * style.uniform(0, 0.25)
    return controls
