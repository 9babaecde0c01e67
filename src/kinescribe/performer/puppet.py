"""The performer's controls over time, and the body that they pose. Lengths are in legs."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.geometry import dot, length, turned, unit
from kinescribe.motion.kinematics.joints import FACE_AHEAD, FPS, HEAD, Array

HIP_WIDTH, SHOULDER_WIDTH, TRUNK, NECK = 0.22, 0.42, 0.56, 0.2
UPPER_ARM, FOREARM, THIGH, SHIN = 0.34, 0.29, 0.5, 0.5
ANKLE_HEIGHT = 0.08
STANDING_HEIGHT = ANKLE_HEIGHT + 0.99
OUTWARD = np.array([[1.0, 1, 1], [-1, 1, 1]])
"""Turns (outward, up, ahead) into the body's (left, up, ahead), for the left limb and the right."""

HANGING = np.array([[0.12, -1, -0.03], [0.06, -1, 0.22]])


@dataclass
class Controls:
    """All zero is a relaxed stand. Limb controls are (outward, up, ahead), left limb first."""

    velocity: Array
    """Over the ground, in the heading's frame."""
    turning: Array
    """Radians a second, left positive."""
    pelvis: Array
    roll: Array
    """The whole body about the forward axis, as in a cartwheel."""
    pitch: Array
    """The whole body forward, as in a fall."""
    spin: Array
    """The whole body about its own spine, after those two."""
    head: Array
    """Radians: turned to the left and tipped down, on the chest."""
    spine: Array
    """Radians: forward lean, twist to the left, lean to the right."""
    feet: Array
    arms: Array
    """(frames, side, bone, 3): each bone's direction from the chest, less HANGING."""

    @classmethod
    def still(cls, seconds: float) -> "Controls":
        frames = max(round(seconds * FPS), 2)
        shapes = [(3,), (), (3,), (), (), (), (2,), (3,), (2, 3), (2, 2, 3)]
        return cls(*(np.zeros((frames, *shape)) for shape in shapes))

    @classmethod
    def joined(cls, parts: Sequence["Controls"]) -> "Controls":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def times(self) -> Array:
        return np.arange(len(self.roll)) / FPS

    @property
    def seconds(self) -> float:
        return len(self.roll) / FPS


@dataclass(frozen=True)
class Posed:
    positions: Array
    """(frames, JOINTS, 3)."""
    pelvis: Rotation
    chest: Rotation
    head: Rotation

    @property
    def with_face(self) -> Array:
        """The positions and the FACE point."""
        face = self.positions[:, HEAD] + self.head.apply([0, 0, FACE_AHEAD])
        return np.concatenate([self.positions, face[:, None]], axis=1)


def eased(times: Array, keys: Sequence[tuple[float, object]]) -> Array:
    """Move smoothly through (time, value) keys, pausing at each."""
    values = np.array(np.broadcast_arrays(*(np.asarray(value, float) for _, value in keys)))
    place = np.interp(times, [time for time, _ in keys], np.arange(len(keys)))
    before = np.minimum(place.astype(int), len(keys) - 2)
    share = ((1 - np.cos(np.pi * (place - before))) / 2).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[before + 1] * share


def there_and_back(go: float, hold: float, back: float) -> tuple[Controls, Array]:
    """Still controls, and an effort that goes from 0 to 1 and back over the given seconds."""
    controls = Controls.still(go + hold + back)
    return controls, eased(controls.times, [(0, 0), (go, 1), (go + hold + 1e-6, 1), (controls.seconds, 0)])


def bend_towards(target: Array, upper: float, lower: float, pole: Array) -> Array:
    """Directions of two bones that reach for `target`, with the hinge on the side of `pole`: (..., 2, 3)."""
    distance = np.clip(length(target), abs(upper - lower) + 0.02, upper + lower - 1e-4)[..., None]
    line = unit(target)
    along = (distance**2 + upper**2 - lower**2) / (2 * distance)
    hinge = line * along + unit(pole - line * dot(pole, line)[..., None]) * np.sqrt(upper**2 - along**2)
    return np.stack([unit(hinge), unit(line * distance - hinge)], axis=-2)


def pose(controls: Controls) -> Posed:
    frames = len(controls.roll)
    sideways = np.array([[0.5, 0, 0], [-0.5, 0, 0]])
    hips = np.broadcast_to(sideways * HIP_WIDTH, (frames, 2, 3))
    pelvis = controls.pelvis + np.array([0, STANDING_HEIGHT, 0])
    targets = controls.feet * OUTWARD + np.array([0, ANKLE_HEIGHT, 0]) - pelvis[:, None]
    knee_side = np.cross(unit(targets), [1, 0, 0]) + OUTWARD * [0.15, 0, 0]
    legs = bend_towards(targets, THIGH, SHIN, knee_side)
    knees = hips + THIGH * legs[:, :, 0]
    ankles = knees + SHIN * legs[:, :, 1]

    chest = Rotation.from_euler("XZY", controls.spine[:, [0, 2, 1]])
    shoulders = np.broadcast_to(sideways * SHOULDER_WIDTH + [0, TRUNK, 0], (frames, 2, 3))
    arms = unit(controls.arms + HANGING) * OUTWARD[:, None]
    elbows = shoulders + UPPER_ARM * arms[:, :, 0]
    wrists = elbows + FOREARM * arms[:, :, 1]
    head = np.broadcast_to([[0, TRUNK + NECK, 0]], (frames, 1, 3))
    upper = np.concatenate([shoulders, elbows, wrists, head], axis=1) @ chest.inv().as_matrix()

    facing = np.cumsum(controls.turning) / FPS
    whole = Rotation.from_euler("YXZ", np.stack([facing, controls.pitch, controls.roll], axis=1))
    whole *= Rotation.from_euler("Y", controls.spin[:, None])
    place = np.cumsum(turned(controls.velocity, facing), axis=0) / FPS + turned(pelvis, facing)
    body = np.concatenate([upper[:, :6], hips, knees, ankles, upper[:, 6:]], axis=1)
    chest = whole * chest
    looking = chest * Rotation.from_euler("YX", controls.head)
    return Posed(body @ whole.inv().as_matrix() + place[:, None], whole, chest, looking)
