"""Clouds of markers that are no person's. Each comes in any size, so that its size alone never gives it away."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.markers.suits import Random, Tracks
from kinescribe.motion.kinematics.geometry import smoothed
from kinescribe.motion.kinematics.joints import Array

_FRAMES = 120
_CYCLE = np.linspace(0, 8 * np.pi, _FRAMES)


def _drift(random: Random, size: float, *shape: int) -> Array:
    return smoothed(random.normal(0, 6 * size, (_FRAMES, int(np.prod(shape)))), 0.35).reshape(_FRAMES, *shape)


def _chain(start: Array, bones: list[float], pitches: list[Array]) -> list[Array]:
    """Joints in the plane of Y and Z. A pitch is from straight down, towards Y."""
    joints = [start + np.zeros((_FRAMES, 3))]
    for bone, pitch in zip(bones, pitches, strict=True):
        joints.append(joints[-1] + bone * np.column_stack([0 * pitch, np.sin(pitch), -np.cos(pitch)]))
    return joints


def _quadruped(random: Random) -> list[Array]:
    """From a horse's straight legs to a cat's bent ones."""
    crouch, back, width = random.uniform(0.15, 0.7), random.uniform(0.8, 1.5), random.uniform(0.1, 0.18)
    points = [np.tile([0, along * back, 1.1], (_FRAMES, 1)) for along in (-0.1, 0.25, 0.5, 0.75, 1)]
    points += [points[-1] + place for place in ([0.08, 0.35, 0.3], [-0.08, 0.35, 0.3], [0, 0.55, 0.2])]
    if random.random() < 0.5:  # the corners of its pelvis, which are placed as a person's are
        corners = [[side * x, y, 1.08] for side in (1, -1) for x, y in ((0.15, 0.1), (0.06, -0.13))]
        points += [np.tile(corner, (_FRAMES, 1)) for corner in corners]
    paws = random.random() < 0.5
    for along, bend in ((0, 1), (back, -1)):
        for side in (1, -1):
            phase = _CYCLE + np.pi / 2 * side + 1.6 * (along > 0)
            swing, lift = 0.35 * np.sin(phase), 0.5 * np.maximum(np.cos(phase), 0)
            pitches = [swing + bend * crouch, swing - bend * (crouch + lift), swing + 0.2]
            points += _chain(np.array([side * width, along, 1]), [0.42, 0.4, 0.22], pitches)
            points += [points[-1] + [0, 0.15, -0.02]] * paws
    return [point + np.outer(_CYCLE, [0, 0.15, 0]) for point in points]


def _robot_arm(random: Random) -> list[Array]:
    points, joint, turn = [], np.zeros((_FRAMES, 3)), Rotation.identity(_FRAMES)
    for axis, link in zip("zyyxy", random.uniform(0.2, 0.6, 5), strict=True):
        turn = turn * Rotation.from_euler(axis, _drift(random, 0.6, 1))
        points += [joint + turn.apply([*random.normal(0, 0.07, 2), random.uniform(0, link)]) for _ in range(5)]
        joint = joint + turn.apply([0, 0, link])
    return points


def _hand(random: Random) -> list[Array]:
    """Hanging, so that its fingers look like legs."""
    points = [np.tile([x, 0, z], (_FRAMES, 1)) for x in (-0.3, 0.3) for z in (2, 2.6)]
    for across, size in ((-0.4, 0.8), (-0.13, 0.98), (0.13, 1.05), (0.4, 0.95), (0.75, 0.7)):
        curl = abs(_drift(random, 0.35, 1)[:, 0])
        knuckle = np.array([across, 0, 1.6 if across > 0.5 else 1])
        points += _chain(knuckle, [0.48 * size, 0.3 * size, 0.22 * size], [curl, 2 * curl, 2.6 * curl])
    return points


def _face(random: Random) -> list[Array]:
    half = random.uniform([0.05, 0.1], [0.6, 1.8], (random.integers(8, 30), 2))
    places = [[side * x, 0.5 * np.sqrt(1 - x**2), z] for x, z in half for side in (1, -1)]
    turn, jaw = Rotation.from_rotvec(_drift(random, 0.1, 3)), abs(_drift(random, 0.06, 1)) * [0, 0, -1]
    return [turn.apply(place + jaw * (place[2] < 0.6) + _drift(random, 0.006, 3)) for place in places]


def _wand(random: Random) -> list[Array]:
    """And the frame that it is calibrated with."""
    turn, path = Rotation.from_rotvec(_drift(random, 0.8, 3)), _drift(random, 0.5, 3)
    wand = [[-0.4, 0, 0], [0, 0, 0], [0.2, 0, 0], [0.4, 0, 0], [0, 0, -0.3], [0, 0, -0.6], [0, 0, -1]]
    frame = [[0, 0, -1], [0.3, 0, -1], [0.9, 0, -1], [0, 0.4, -1], [0, 0.8, -1]]
    return [path + turn.apply(place) for place in wand] + [np.tile(place, (_FRAMES, 1)) for place in frame]


def _rigid_thing(random: Random) -> list[Array]:
    """As tall and as thin as a person, with markers anywhere."""
    turn = Rotation.from_rotvec(_drift(random, 0.5, 3) * [0.1, 0.1, 1])
    return [turn.apply(place) for place in random.uniform(0, [0.6, 0.35, 2], (random.integers(12, 60), 3))]


def _noise(random: Random) -> list[Array]:
    size = random.choice([0.01, 0.05, 0.3])
    return [place + _drift(random, size, 3) for place in random.uniform(0, [1, 1, 2], (random.integers(12, 60), 3))]


THINGS: dict[str, Callable[[Random], list[Array]]] = {
    "quadruped": _quadruped,
    "robot arm": _robot_arm,
    "hand": _hand,
    "face": _face,
    "wand": _wand,
    "rigid thing": _rigid_thing,
    "noise": _noise,
}


def markers_on(thing: str, random: Random) -> Tracks:
    """About as large as a person."""
    size = random.uniform(600, 1000)
    return {f"*{n}": size * point + random.normal(0, 1, point.shape) for n, point in enumerate(THINGS[thing](random))}
