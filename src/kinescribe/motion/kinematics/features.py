"""The network's input: bone directions relative to the body's heading, so that size, units and facing drop out."""

import numpy as np

from kinescribe.motion.kinematics.geometry import (
    across,
    dot,
    face_direction,
    heading,
    length,
    middle,
    per_second,
    rows_of,
    trunk,
    turned,
    unit,
)
from kinescribe.motion.kinematics.joints import (
    ANKLES,
    ELBOWS,
    FPS,
    HEAD,
    HIPS,
    KNEES,
    OTHER_SIDE,
    SHOULDERS,
    WRISTS,
    Array,
)

STRIDE = 3
"""Body frames to one network step."""
STEPS_PER_SECOND = FPS // STRIDE

TRUNK, SHOULDER_LINE, HIP_LINE = 0, 1, 2
UPPER_ARMS, FOREARMS, THIGHS, SHINS = (slice(first, first + 2) for first in range(3, 11, 2))


def bones(positions: Array) -> Array:
    """The bones as vectors, (frames, 11, 3), in the order of the constants above."""
    torso = [one[:, None] for one in (trunk(positions), across(positions, SHOULDERS), across(positions, HIPS))]
    ends = ((SHOULDERS, ELBOWS), (ELBOWS, WRISTS), (HIPS, KNEES), (KNEES, ANKLES))
    return np.concatenate([*torso, *(positions[:, tip] - positions[:, base] for base, tip in ends)], axis=1)


def mirrored(positions: Array) -> Array:
    image = np.empty_like(positions)
    image[:, OTHER_SIDE[: positions.shape[1]]] = positions
    image[..., 0] *= -1
    return image


def features(positions: Array) -> Array:
    """The limbs' pose and movement, with a row for each step. Step n stands for the STRIDE frames from n * STRIDE."""
    facing = heading(positions)
    return _limb_features(positions, facing, turned(bones(positions), -facing))


def features_with_head(positions: Array) -> Array:
    """`features`, then the face, the hands as the chest sees them, sudden movement, and the planted foot's slide."""
    facing = heading(positions)
    spans = turned(bones(positions), -facing)
    directions, face = unit(spans), turned(face_direction(positions), -facing)
    hands = (directions[:, UPPER_ARMS] + directions[:, FOREARMS]) / 2
    up = directions[:, TRUNK]
    ahead = unit(np.cross(directions[:, SHOULDER_LINE], up))
    seen = np.concatenate([face[:, None], hands], axis=1)
    by_chest = np.stack([dot(seen, axis[:, None]) for axis in (np.cross(up, ahead), up, ahead)], axis=-1)
    nodding = per_second(by_chest[:, 0])
    # In the room and not on the body, so that a swing from the hips counts.
    speeds = per_second(turned(np.concatenate([seen, up[:, None]], axis=1), facing))
    efforts = _side_by_side([length(nodding), length(speeds), length(per_second(speeds)) / 10])
    feet = directions[:, THIGHS] + directions[:, SHINS]
    is_planted = 1 / (1 + np.exp(np.clip(15 * (feet[..., 1] - feet[:, ::-1, 1]), -20, 20)))
    slide = (per_second(feet)[..., ::2] * is_planted[..., None]).sum(axis=1)
    centres = step_centres(len(positions))
    # A jolt can fall between two steps' centres.
    peaks = np.maximum.reduceat(efforts, np.arange(0, len(positions), STRIDE))
    rates = np.column_stack([rows_of(_side_by_side([2 * nodding, slide]), centres), peaks])
    parts = [_limb_features(positions, facing, spans), rows_of(_side_by_side([face, by_chest]), centres)]
    return np.concatenate([*parts, np.arcsinh(rates)], axis=1).astype(np.float32, order="C")


def _limb_features(positions: Array, facing: Array, spans: Array) -> Array:
    pelvis, directions = middle(positions, HIPS), unit(spans)
    hands = directions[:, UPPER_ARMS] + directions[:, FOREARMS]
    feet = directions[:, THIGHS] + directions[:, SHINS]
    # Whether hands meet depends on the real proportions, so this one vector keeps them.
    arm = (length(spans[:, UPPER_ARMS]) + length(spans[:, FOREARMS])).mean(axis=1, keepdims=True)
    hand_gap = turned(across(positions, WRISTS), -facing) / np.maximum(arm, 0.1)
    parts = [
        directions,
        hands / 2,
        feet / 2,
        hand_gap,
        length(hand_gap),
        dot(directions[:, UPPER_ARMS], directions[:, FOREARMS]),
        dot(directions[:, THIGHS], directions[:, SHINS]),
        2 * (pelvis[:, 1] - positions[:, :HEAD, 1].min(axis=1)),
    ]
    pose = _side_by_side(parts)
    rates = [
        per_second(pose),
        2 * turned(per_second(pelvis), -facing),
        per_second(facing),
        length(per_second(np.concatenate([hands, feet], axis=1))),
    ]
    centres = step_centres(len(positions))
    movement = np.arcsinh(rows_of(_side_by_side(rates), centres))
    return np.concatenate([rows_of(pose, centres), movement], axis=1).astype(np.float32, order="C")


def _side_by_side(parts: list[Array]) -> Array:
    """Each part's values as columns, in Fortran's order."""
    return np.concatenate([part.transpose(*range(1, part.ndim), 0).reshape(-1, len(part)) for part in parts]).T


def step_centres(frames: int) -> Array:
    return np.minimum(np.arange(0, frames, STRIDE) + STRIDE // 2, frames - 1)
