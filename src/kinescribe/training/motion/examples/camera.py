"""Simulate what a pose estimator would report of a take, filmed by a random camera."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.geometry import heading, middle, smoothed, turned
from kinescribe.motion.kinematics.joints import HEAD, HIPS, Array


def facing_camera(positions: Array, random: Generator) -> Array:
    """The take turned for a camera that looks along -Z. People are mostly filmed from the front or the side."""
    angle = random.normal(0, 0.8) if random.random() < 0.6 else random.uniform(-np.pi, np.pi)
    return turned(positions[:, :HEAD], np.array([angle - np.median(heading(positions))]))


def filmed(positions: Array, random: Generator, square_pixels: bool) -> Array:
    """The joints in the picture: (frames, 12, 2), with Y up."""
    pelvis = middle(positions, HIPS)
    centre = (pelvis.min(axis=0) + pelvis.max(axis=0)) / 2
    distance = np.ptp(pelvis[:, ::2], axis=0).max() / 2 + 1.5 + np.exp(random.uniform(-0.3, 2))
    camera = centre + np.array([0, random.uniform(-0.7, 1.3), distance])
    rays = positions - camera
    if random.random() < 0.2:  # the camera follows
        rays[..., 0] -= smoothed(pelvis[:, :1] - centre[0], 0.5)
    pitch = np.arctan2(camera[1] - centre[1], distance) + random.normal(0, 0.08)
    rays = rays @ Rotation.from_euler("XYZ", [pitch, random.normal(0, 0.12), random.normal(0, 0.03)]).as_matrix().T
    points = rays[..., :2] / np.maximum(-rays[..., 2:], 0.3)
    shake = smoothed(random.normal(size=points.shape), random.uniform(0.02, 0.1)) * random.uniform(0, 0.025)
    points += (shake + random.normal(0, 0.008, points.shape[1:])) / distance
    if not square_pixels:  # fractions of a landscape, square or portrait picture
        points[..., 0] *= random.choice([9 / 16, 9 / 16, 3 / 4, 1, 4 / 3, 16 / 9, 16 / 9])
    return points
