"""Make one studio's motion look like another's: other rigs, styles, sensors and game-style exports."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.features import FOREARMS, SHINS, SHOULDER_LINE, THIGHS, TRUNK, UPPER_ARMS
from kinescribe.motion.geometry import length, middle, sampled, smoothed, unit
from kinescribe.motion.joints import ANKLES, FPS, HIPS, KNEES, SHOULDERS, Array
from kinescribe.training.motion.clips import Clip
from kinescribe.training.motion.label_sets import ARMS

_ARM_BONES = slice(UPPER_ARMS.start, FOREARMS.stop)
_LEG_BONES = slice(THIGHS.start, SHINS.stop)
# Radians by which rigs and habits tilt each bone.
_RIG_SPREAD = np.array([0.09, 0.04, 0.04, 0.1, 0.1, 0.1, 0.1, 0.06, 0.06, 0.06, 0.06])


def rotations(vectors: Array) -> Array:
    """Rodrigues' formula; SciPy's costs more to set up than these few matrices do to use."""
    angles = length(vectors)[..., None, None]
    skew = np.cross(np.eye(3), unit(vectors)[..., None, :])
    return (np.eye(3) + np.sin(angles) * skew + (1 - np.cos(angles)) * skew @ skew).astype(np.float32)


def restyled(clip: Clip, random: Generator, stoop: float = 0, freedom: float = 1) -> Clip:
    """Larger or smaller movement of each limb, with the trunk leaning `stoop` radians further.

    `freedom` widens the range, for actions that keep their name at any size.
    """
    mean = clip.bones.mean(axis=0)
    gain = np.ones((len(mean), 1), np.float32)
    gain[_ARM_BONES], gain[_LEG_BONES] = np.exp(random.uniform(-0.22, 0.22, 2) * [freedom**2, freedom])
    bones = unit(mean + gain * (clip.bones - mean)) * length(clip.bones)[..., None]
    if stoop:
        bones[:, TRUNK] = bones[:, TRUNK] @ rotations(np.array([-stoop, 0, 0]))
    return replace(clip, bones=bones)


def unevenly_timed(clip: Clip, random: Generator) -> Clip:
    """Hurrying here and lingering there."""
    tempo = np.exp(smoothed(random.normal(size=len(clip)), 0.2))
    tempo /= tempo.mean()
    frames = np.clip(np.cumsum(tempo) - 1, 0, len(clip) - 1)
    travel = sampled(clip.travel, frames) * tempo.astype(np.float32)[:, None]
    return Clip(sampled(clip.bones, frames), travel, clip.labels[frames.round().astype(int)])


def with_livelier_gait(clip: Clip, random: Generator, elbow_bend: float) -> Clip:
    """Elbows bent further by `elbow_bend` radians, more or less bounce, and perhaps a turn on the way."""
    bones, travel = clip.bones.copy(), clip.travel.copy()
    sway = bones[:, UPPER_ARMS, 2] - bones[:, UPPER_ARMS, 2].mean(axis=0)
    swing = np.arcsinh(sway * random.uniform(0, 10) * (elbow_bend > 0)) * 0.7
    for limb, angles in ((UPPER_ARMS, swing), (FOREARMS, swing + elbow_bend)):
        bones[:, limb] = np.einsum("fsi,fsij->fsj", bones[:, limb], rotations(angles[..., None] * [1, 0, 0]))
    travel[:, 1] *= random.uniform(0.7, 2)
    if random.random() < 0.4:
        seconds = (np.arange(len(clip)) - random.uniform(0, len(clip))) / FPS
        travel[:, 3] += random.uniform(-2, 2) * np.exp(-((seconds / random.uniform(0.3, 0.8)) ** 2))
    return Clip(bones, travel, clip.labels)


def with_arms_of(clip: Clip, donor: Clip, sides: list[int], relabel: bool = True) -> Clip:
    """One take's arms on another's legs. The donor plays to and fro if it is too short."""
    frames = abs((np.arange(len(clip)) + len(donor) - 1) % (2 * len(donor) - 2) - len(donor) + 1)
    chosen = [bone.start + side for bone in (UPPER_ARMS, FOREARMS) for side in sides]
    bones, labels = clip.bones.copy(), clip.labels.copy()
    bones[:, chosen] = donor.bones[frames][:, chosen]
    if relabel:
        labels[:, ARMS] = donor.labels[frames, ARMS]
    return Clip(bones, clip.travel, labels)


def _with_shoulder_width(clip: Clip, width: float) -> Clip:
    """Rigs differ twofold in this, which would give each studio away. Hands that meet still do."""
    bones = clip.bones.copy()
    line, arms = bones[:, SHOULDER_LINE], bones[:, UPPER_ARMS] + bones[:, FOREARMS]
    widening = line * (width / np.median(length(line)) - 1)
    meeting = np.interp(length(line + arms[:, 0] - arms[:, 1]), [0.25, 0.5], [1, 0])[:, None]
    for limb in (UPPER_ARMS, FOREARMS):
        inward = np.array([[-0.25], [0.25]]) * (widening * meeting)[:, None]
        bones[:, limb] = unit(bones[:, limb] + inward) * length(bones[:, limb])[..., None]
    bones[:, SHOULDER_LINE] += widening
    return replace(clip, bones=bones)


def on_another_rig(clip: Clip, random: Generator) -> Clip:
    tilts = random.normal(size=(len(_RIG_SPREAD), 3)) * _RIG_SPREAD[:, None] * random.uniform(0.3, 1.3)
    if random.random() < 0.6:  # a rig's quirks are the same on both sides
        tilts[4::2] = tilts[3::2] * [1, -1, -1]
    knee_bend = random.normal(0, 0.1)
    tilts[THIGHS, 0] += knee_bend
    tilts[SHINS, 0] -= knee_bend
    clip = _with_shoulder_width(clip, random.uniform(0.23, 0.58))
    sizes = random.uniform(0.9, 1.1, (6, 1))[[0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 5]].astype(np.float32)
    sizes[TRUNK] *= random.uniform(0.85, 1.25)
    return replace(clip, bones=(clip.bones.swapaxes(0, 1) @ rotations(tilts)).swapaxes(0, 1) * sizes)


def without_root_motion(clip: Clip, random: Generator) -> Clip:
    """As in a game's loop, or on a treadmill."""
    travel = clip.travel.copy()
    travel[:, :3:2] -= smoothed(travel[:, :3:2], 0.5) if random.random() < 0.5 else travel[:, :3:2]
    if random.random() < 0.15:
        travel[:, 1] = 0
    return replace(clip, travel=travel)


def through_another_sensor(positions: Array, random: Generator) -> Array:
    if random.random() < 0.4:  # a camera that isn't level
        positions = positions @ rotations(random.normal(0, 0.11, 3) * [1, 0, 1])
    if random.random() < 0.35:
        noise = smoothed(random.standard_normal(positions.shape, np.float32), random.uniform(0.02, 0.08))
        positions = positions + noise * random.uniform(0.005, 0.04)
    if random.random() < 0.1:  # a depth camera loses a hidden leg, and guesses
        guesses = smoothed(random.standard_normal((len(positions), 2, 3), np.float32), 0.06) * 0.22
        positions[:, KNEES.start + random.integers(2) : ANKLES.stop : 2] += guesses
    if random.random() < 0.4:
        positions = smoothed(positions, random.uniform(0.02, 0.06))
    return positions


def levelled(positions: Array) -> Array:
    """Undo a depth camera's tilt, which would otherwise give its studio away."""
    upward = unit(np.median(middle(positions, SHOULDERS) - middle(positions, ANKLES), axis=0))
    tall = length(middle(positions, HIPS) - middle(positions, ANKLES)) > 0.85
    if tall.mean() < 0.7 or upward[1] < 0.9:
        return positions
    return positions @ rotations(np.cross(upward, [0, 1, 0])).T
