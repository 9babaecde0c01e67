"""Film a take with a random camera. Points in a picture are (frames, JOINTS, 2), with Y up, and NaN where unseen."""

import numpy as np
from numpy.random import Generator

from kinescribe.motion.kinematics.geometry import face_direction, heading, middle, smoothed, trunk, turned, unit
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, FACE, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.training.motion.examples.augment import rotations
from kinescribe.training.motion.pictures.estimator import with_estimators_errors


def facing_camera(positions: Array, random: Generator) -> Array:
    """The take turned for a camera that looks along -Z, with a tracker's head: the nose, or else the head's middle.

    People are mostly filmed from the front or the side, and mostly from the side when they lie.
    """
    up = unit(trunk(positions))
    aside = random.random() < (0.7 if np.median(up[:, 1]) < 0.5 else 0.35)
    angle = random.normal(random.choice([-1.5, 1.5]), 0.3) if aside else random.normal(0, 0.6)
    angle = random.uniform(-np.pi, np.pi) if random.random() < 0.25 else angle
    above, ahead = random.uniform([0.14, 0.1], [0.26, 0.26]) if random.random() < 0.85 else (0.25, 0)
    joints = positions[:, :FACE].copy()
    joints[:, HEAD] = middle(positions, SHOULDERS) + above * up + ahead * face_direction(positions)
    return turned(joints, np.array([angle - np.median(heading(positions))], np.float32))


def filmed(positions: Array, random: Generator, square_pixels: bool) -> Array:
    """What a pose estimator would report of a take that is `facing_camera`."""
    positions, pelvis = with_estimators_errors(positions, random), middle(positions, HIPS)
    centre = (pelvis.min(axis=0) + pelvis.max(axis=0)) / 2
    distance = np.ptp(pelvis[:, ::2], axis=0).max() / 2 + 1.5 + np.exp(random.uniform(-0.3, 2))
    height = distance * random.uniform(0.2, 0.8) if random.random() < 0.2 else random.uniform(-0.7, 1.1)
    rays = positions - centre - [0, height, distance]
    if random.random() < 0.2:  # the camera follows
        rays[..., :2] -= (smoothed(pelvis[:, :2] - centre[:2], 0.5) * [1, random.uniform(0, 0.6)])[:, None]
    tilts = random.normal([-np.arctan2(height, distance), 0, 0], [0.08, 0.12, 0.04])
    rays = rays @ rotations(tilts)
    points = rays[..., :2] / np.maximum(-rays[..., 2:], 0.3)
    if random.random() < 0.25:  # it is held in the hand
        points += smoothed(random.normal(size=(len(points), 1, 2)), 0.2) * random.uniform(0, 0.15) / distance
    if not square_pixels:  # fractions of a landscape, square or portrait picture
        points[..., 0] *= random.choice([9 / 16, 9 / 16, 3 / 4, 1, 4 / 3, 16 / 9, 16 / 9])
    return points


def framed(points: Array, random: Generator) -> Array:
    """The points, less some that an edge of the picture cuts off or that are hidden. Works in place."""
    heights = points[..., 1]
    if random.random() < 0.15:
        edge = np.interp(random.uniform(-0.1, 0.9), [0, 1], [np.median(heights[:, pair]) for pair in (ANKLES, KNEES)])
        points[:, ANKLES][heights[:, ANKLES] < edge] = np.nan
    if random.random() < 0.08:
        points[:, WRISTS][heights[:, WRISTS] > np.quantile(heights[:, HEAD], 0.9) + 0.1 * np.nanstd(heights)] = np.nan
    if random.random() < 0.1:
        start, top = random.integers(len(points)), random.choice([ELBOWS.start, WRISTS.start, KNEES.start])
        limb = list(range(top, HEAD if top > HIPS.start else HIPS.start))
        sides = [joint for joint in limb if joint % 2 == start % 2] if random.random() < 0.5 else limb
        points[max(start - 20, 0) : start + random.integers(5, 60), sides] = np.nan
    if random.random() < 0.07:
        points[:, HEAD] = np.nan
    return points


def upper_half(points: Array, random: Generator) -> Array:
    """The points of a medium shot, which may show the hips and may lose the hands when they hang. Works in place."""
    points[:, KNEES.start : HEAD] = np.nan
    if random.random() < 0.6:
        edge = np.median(points[:, HIPS, 1] + random.uniform(-0.15, 0.35) * trunk(points)[:, 1:])
        points[:, HIPS] = np.nan
        points[:, WRISTS][(points[:, WRISTS, 1] < edge) & (random.random() < 0.6)] = np.nan
    return points
