"""What the network sees: bone directions in the heading's frame, so proportions, units and facing drop out."""

import numpy as np

from kinescribe.motion.geometry import across, dot, heading, length, middle, per_second, rows_of, trunk, turned, unit
from kinescribe.motion.joints import (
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
FEATURE_COUNT = 116

TRUNK, SHOULDER_LINE, HIP_LINE = 0, 1, 2
UPPER_ARMS, FOREARMS, THIGHS, SHINS = (slice(first, first + 2) for first in range(3, 11, 2))


def bones(positions: Array) -> Array:
    """(frames, 11, 3), in the order of the constants above."""
    torso = [one[:, None] for one in (trunk(positions), across(positions, SHOULDERS), across(positions, HIPS))]
    ends = ((SHOULDERS, ELBOWS), (ELBOWS, WRISTS), (HIPS, KNEES), (KNEES, ANKLES))
    return np.concatenate([*torso, *(positions[:, tip] - positions[:, base] for base, tip in ends)], axis=1)


def mirrored(positions: Array) -> Array:
    image = np.empty_like(positions)
    image[:, OTHER_SIDE[: positions.shape[1]]] = positions
    image[..., 0] *= -1
    return image


def features(positions: Array) -> Array:
    """(steps, FEATURE_COUNT). Step n stands for the STRIDE frames from n * STRIDE."""
    facing = heading(positions)
    pelvis = middle(positions, HIPS)
    spans = turned(bones(positions), -facing)
    directions = unit(spans)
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
    return np.concatenate([np.moveaxis(part, 0, -1).reshape(-1, len(part)) for part in parts]).T


def step_centres(frames: int) -> Array:
    return np.minimum(np.arange(0, frames, STRIDE) + STRIDE // 2, frames - 1)
