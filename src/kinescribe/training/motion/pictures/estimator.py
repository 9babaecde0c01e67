"""A pose estimator's errors. They cover the sizes and rates that `benchmarks.video` measures of BlazePose."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.geometry import across, length, middle, per_second, sampled, smoothed, unit
from kinescribe.motion.kinematics.joints import ELBOWS, FPS, HEAD, HIPS, KNEES, OTHER_SIDE, SHOULDERS, WRISTS, Array

_ARMS, _LEGS = np.arange(ELBOWS.start, HIPS.start), np.arange(KNEES.start, HEAD)
_JITTER = 0.008
"""In legs, for a joint in view in a middling clip. Clips range from a third of it to three times."""
_UNSTEADINESS = np.array([0.7, 0.7, 1, 1, 1.2, 1.2, 0.8, 0.8, 1, 1, 1.1, 1.1, 0.6])
_SWAPS = ((_LEGS, 0.25), (_ARMS, 0.08), (np.arange(HEAD), 0.06))
"""Joints whose left and right change places, and how many times a second they do so in a body seen from the side."""
_MISSES, _DROPOUTS = 0.15, 0.1  # a second


def with_estimators_errors(positions: Array, random: Generator) -> Array:
    """The joints (frames, JOINTS, 3) where an estimator that looks along -Z would put them."""
    rate = random.choice([10, 15, 15, 15, 15, 30])
    frames = np.arange(0, len(positions) + FPS / rate - 1, FPS / rate)
    true = sampled(_in_its_proportions(positions, random), frames)
    poorness, seconds = float(np.exp(random.normal(0, 0.55))), len(positions) / FPS
    sideways = unit(across(true, SHOULDERS) + across(true, HIPS))[:, 2]
    hidden = np.zeros(true.shape[:2])
    hidden[:, :HEAD] = np.clip(np.outer(sideways, np.tile([-1, 1], HEAD // 2)) * 2.5 - 1.4, 0, 1)
    hidden[:, SHOULDERS] = hidden[:, HIPS] = 0
    found = _with_hidden_limbs_guessed(true, hidden, random)
    for joints, frequency in _SWAPS:
        for span in _spells(random, len(true), rate, seconds * frequency * poorness * (0.2 + abs(sideways).mean())):
            found[span, joints] = found[span][:, OTHER_SIDE[joints]]
    for span in _spells(random, len(true), rate, seconds * _MISSES * poorness):  # a limb is left where it was
        limb = (_ARMS, _LEGS)[random.integers(2)][random.integers(2) :: 2]
        found[span, limb] = found[span.start, limb] + random.normal(0, 0.06, (2, 3))
    blur = 1 + np.minimum(0.25 * length(per_second(true)) * rate / FPS, 1.5)
    spread = _JITTER * poorness * _UNSTEADINESS * (1 + hidden) * blur
    found += random.standard_t(3, true.shape).clip(-12, 12) * spread[..., None]
    found += smoothed(random.normal(size=true.shape), 0.25, rate) * 5 * spread[..., None]
    is_found = np.ones(len(true), bool)
    for span in _spells(random, len(true), rate, seconds * _DROPOUTS * poorness):
        is_found[max(span.start, 1) : span.stop] = False
    return sampled(found[is_found], np.interp(np.arange(len(positions)), frames[is_found], np.arange(is_found.sum())))


def _in_its_proportions(positions: Array, random: Generator) -> Array:
    """An estimator's joints aren't a capture's. BlazePose's give a longer trunk and arms, and narrow hips."""
    pelvis, joints = middle(positions, HIPS)[:, None], positions + random.normal(0, 0.012, positions.shape[1:])
    upper = [*range(HIPS.start), HEAD]
    joints[:, upper] += (positions[:, upper] - pelvis) * random.uniform(-0.03, 0.25)
    joints[:, HIPS] += (positions[:, HIPS] - pelvis) * random.uniform(-0.3, 0.3)
    return joints


def _with_hidden_limbs_guessed(true: Array, hidden: Array, random: Generator) -> Array:
    """A limb behind the body is drawn towards the one in front, most when the two are close."""
    toward = true[:, OTHER_SIDE[: HEAD + 1]] - true
    pull = np.zeros(HEAD + 1)
    pull[_ARMS], pull[_LEGS] = random.random() ** 1.5, 0.6 * random.random() ** 2
    nearness = np.exp(-((length(toward[..., :2]) / 0.7) ** 2))
    shares = hidden * pull * nearness
    if random.random() < 0.25:  # a hidden arm copies the one in front when that is raised
        shares[:, _ARMS] = hidden[:, _ARMS] * np.tile(np.clip(4 * toward[:, WRISTS, 1], 0, 1), 2)
    return true + toward * [1, 1, 0] * shares[..., None]


def _spells(random: Generator, frames: int, rate: int, expected: float) -> list[slice]:
    starts = random.integers(frames, size=random.poisson(expected))
    return [slice(start, start + 1 + int(min(random.exponential(0.15), 0.6) * rate)) for start in starts]
