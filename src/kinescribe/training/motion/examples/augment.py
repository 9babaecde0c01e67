"""Data augmentation: make one studio's motion look like that of other rigs, styles, sensors and game exports."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.features import FOREARMS, SHINS, SHOULDER_LINE, THIGHS, TRUNK, UPPER_ARMS
from kinescribe.motion.kinematics.geometry import length, middle, sampled, smoothed, turned, unit
from kinescribe.motion.kinematics.joints import ANKLES, FPS, HEAD, HIPS, KNEES, SHOULDERS, Array
from kinescribe.training.motion.examples.clips import FACING, Clip
from kinescribe.training.motion.labels.label_sets import ARMS

_ARM_BONES = slice(UPPER_ARMS.start, FOREARMS.stop)
_LEG_BONES = slice(THIGHS.start, SHINS.stop)
_UPPER_BODY = [SHOULDER_LINE, *range(UPPER_ARMS.start, FOREARMS.stop), FACING]
# Radians by which rigs and habits tilt each bone.
_RIG_SPREAD = np.array([0.09, 0.04, 0.04, 0.1, 0.1, 0.1, 0.1, 0.06, 0.06, 0.06, 0.06, 0.14])


def rotations(vectors: Array) -> Array:
    """Matrices from rotation vectors, by Rodrigues' formula. SciPy's costs more to set up than these do to use."""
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


def detail_of(clip: Clip) -> Array:
    """A clip's movement less its slow changes of pose."""
    return clip.bones - smoothed(clip.bones, 0.5)


def with_detail(clip: Clip, detail: Array, random: Generator, most: float) -> Clip:
    """Add some real movement to every bone. Otherwise only a dance would be as restless as real capture is."""
    first = random.integers(len(detail))
    gains = (random.uniform(0, most) * random.uniform(0.3, 1.3, (len(clip.bones[0]), 1))).astype(np.float32)
    gains[_ARM_BONES] *= 0.6
    bones = clip.bones + gains * detail.take(np.arange(first, first + len(clip)), axis=0, mode="wrap")
    return replace(clip, bones=bones * (length(clip.bones) / (length(bones) + 1e-6))[..., None])


def as_a_cartoon(clip: Clip, random: Generator) -> Clip:
    """Snappier and bouncier, on bent knees, with the arms clear of a round body."""
    clip, knees, arms = clip.cut(0, len(clip), random.uniform(1, 1.35)), *random.uniform(0, [0.45, 0.4])
    tilts = np.zeros((len(clip.bones[0]), 3))
    tilts[THIGHS, 0], tilts[SHINS, 0] = knees, -knees
    tilts[UPPER_ARMS, 2] = np.array([-arms, arms]) * (clip.bones[:, UPPER_ARMS, 1].mean(axis=0) < -0.15)
    bones = (clip.bones.swapaxes(0, 1) @ rotations(tilts)).swapaxes(0, 1)
    return Clip(bones, clip.travel * np.array([1, random.uniform(1, 2.2), 1, 1], np.float32), clip.labels)


def unevenly_timed(clip: Clip, random: Generator) -> Clip:
    """The clip with a tempo that varies smoothly at random."""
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
    chosen = [bone.start + side for bone in (UPPER_ARMS, FOREARMS) for side in sides]
    return with_bones_of(clip, donor, chosen, relabel)


def with_upper_body_of(clip: Clip, donor: Clip, random: Generator) -> Clip:
    """One take's shoulders, arms and head on another's legs, facing roughly where the legs do."""
    left, _, ahead = donor.bones[:, FACING].mean(axis=0)
    aimed = turned(donor.bones, np.full(len(donor), random.normal(0, 0.35) - np.arctan2(left, ahead), np.float32))
    return with_bones_of(clip, replace(donor, bones=aimed), _UPPER_BODY)


def facing_aside(clip: Clip, angle: float) -> Clip:
    """The upper body turned on the hips, as when a character runs one way and watches another."""
    bones = clip.bones.copy()
    bones[:, _UPPER_BODY] = turned(bones[:, _UPPER_BODY], np.full(len(clip), angle))
    return replace(clip, bones=bones)


def with_bones_of(clip: Clip, donor: Clip, chosen: list[int], relabel: bool = True) -> Clip:
    frames = abs((np.arange(len(clip)) + len(donor) - 1) % (2 * len(donor) - 2) - len(donor) + 1)
    bones, labels = clip.bones.copy(), clip.labels.copy()
    bones[:, chosen] = donor.bones[frames][:, chosen]
    if relabel:
        labels[:, ARMS] = donor.labels[frames, ARMS]
    return Clip(bones, clip.travel, labels)


def _with_shoulder_width(clip: Clip, width: float) -> Clip:
    """Change the shoulders' width, which would otherwise identify each studio. Hands that meet still do."""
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
        tilts[4:FACING:2] = tilts[3:FACING:2] * [1, -1, -1]
    knee_bend = random.normal(0, 0.1)
    tilts[THIGHS, 0] += knee_bend
    tilts[SHINS, 0] -= knee_bend
    clip = _with_shoulder_width(clip, random.uniform(0.23, 0.58))
    sizes = random.uniform(0.9, 1.1, (6, 1))[[0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 5, 0]].astype(np.float32)
    sizes[TRUNK] *= random.uniform(0.85, 1.25)
    return replace(clip, bones=(clip.bones.swapaxes(0, 1) @ rotations(tilts)).swapaxes(0, 1) * sizes)


def without_root_motion(clip: Clip, random: Generator) -> Clip:
    """The clip done on the spot, as in a game's loop or on a treadmill."""
    travel = clip.travel.copy()
    travel[:, :3:2] -= smoothed(travel[:, :3:2], 0.5) if random.random() < 0.5 else travel[:, :3:2]
    if random.random() < 0.25:
        travel[:, 1] = 0
    return replace(clip, travel=travel)


def through_another_sensor(positions: Array, random: Generator) -> Array:
    if random.random() < 0.4:  # a camera that isn't level
        positions = positions @ rotations(random.normal(0, 0.11, 3) * [1, 0, 1])
    if random.random() < 0.35:
        noise = smoothed(random.standard_normal(positions.shape, np.float32), random.uniform(0.02, 0.08))
        noise[:, HEAD:] *= 0.2  # or the head would nod
        positions = positions + noise * random.uniform(0.005, 0.04)
    if random.random() < 0.1:  # a depth camera loses a hidden leg, and guesses
        guesses = smoothed(random.standard_normal((len(positions), 2, 3), np.float32), 0.06) * 0.22
        positions[:, KNEES.start + random.integers(2) : ANKLES.stop : 2] += guesses
    if random.random() < 0.4:
        positions = smoothed(positions, random.uniform(0.02, 0.06))
    return positions


def levelled(positions: Array) -> Array:
    """Undo a depth camera's tilt, which would otherwise identify its studio."""
    upward = unit(np.median(middle(positions, SHOULDERS) - middle(positions, ANKLES), axis=0))
    tall = length(middle(positions, HIPS) - middle(positions, ANKLES)) > 0.85
    if tall.mean() < 0.7 or upward[1] < 0.9:
        return positions
    return positions @ rotations(np.cross(upward, [0, 1, 0])).T
