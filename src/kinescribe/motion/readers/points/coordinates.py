"""Work out what a tracker's numbers mean: places in space or in a picture, confidences, and lost points."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from kinescribe.motion.kinematics.geometry import FRAMES_AT_ONCE, length, typical
from kinescribe.motion.kinematics.joints import LIMB_JOINTS, LIMBS, SIDES, Array
from kinescribe.motion.kinematics.take import Space

_LEAST_VISIBILITY = 0.3
_FEWEST_PIXELS = 50
_BONES = [(f"{side}_{a}", f"{side}_{b}") for side in SIDES for limb in LIMBS.values() for a, b in pairwise(limb)]


def some_frames(frames: int) -> slice:
    """A slice of at most 20,000 frames, spread over the take."""
    return slice(None, None, frames // 20_000 + 1)


def columns_of(values: Array, chosen: Sequence[int], axis: int = 1) -> Array:
    """The chosen columns. They aren't copied if they are neighbours, as they usually are."""
    first = chosen[0] if len(chosen) else 0
    in_a_row = list(chosen) == list(range(first, first + len(chosen)))
    return values[(*[slice(None)] * axis, slice(first, first + len(chosen)) if in_a_row else list(chosen))]


def lost_points(positions: Array) -> Array:
    """Which points are lost in each frame. Trackers write 0 or -1 for them, but one joint may be the origin."""
    zero, lost = np.ones(positions.shape[:2], bool), np.zeros(positions.shape[:2], bool)
    for first in range(0, len(positions), FRAMES_AT_ONCE):
        frames = slice(first, first + FRAMES_AT_ONCE)
        axes = np.moveaxis(positions[frames], 2, 0)
        lost[frames] = (axes[0] == -1) & (axes[1] == -1)
        for axis in axes:
            zero[frames] &= axis == 0
            lost[frames] |= ~(abs(axis) < 1e15)
    always = zero.all(axis=0)
    if always.sum() == 1:
        zero[:, always] = zero.all(axis=1, keepdims=True)
    return lost | zero


def without_lost(positions: Array, lost: Array | None = None) -> Array:
    """A copy in double precision, with NaN for lost points."""
    copy = positions.astype(float)
    copy[lost_points(positions) if lost is None else lost] = np.nan
    return copy


def split_channels(points: Array, roles: dict[str, int] | None = None) -> tuple[Array, Array | None]:
    """Positions and confidences. A third channel may be either; `roles` are given where it is often the latter."""
    if points.shape[2] != 3:
        return points[..., :3], points[..., 3] if points.shape[2] > 3 else None
    sample = points[some_frames(len(points))]
    known = sample[np.isfinite(sample).all(axis=2)]
    if len(known) and known[:, 2].min() >= 0 and known[:, 2].max() <= 2:
        in_pixels = known[:, :2].max() > _FEWEST_PIXELS
        in_fractions = known[:, 2].max() <= 1 and np.mean(abs(known[:, :2] - 0.5) < 0.55) > 0.8
        if in_pixels or (in_fractions and roles and _hangs_in_a_picture(without_lost(sample), roles)):
            return points[..., :2], points[..., 2]
    return points, None


def extent(poses: Array) -> Array:
    """The longest side of each pose's bounding box, which is usually its height."""
    return np.fmax.reduce(np.fmax.reduce(poses, -2) - np.fmin.reduce(poses, -2), -1)


def are_fractions(places: Array) -> bool:
    return bool(np.sum(abs(places) < 1.05) > 0.8 * np.isfinite(places).sum())


def are_scored_fractions(points: Array) -> bool:
    """Whether three channels may be a place in a picture and a confidence."""
    return points.shape[2] == 3 and are_fractions(points[..., :2]) and not (abs(points[..., 2] - 0.75) > 0.75).any()


def has_y_first(positions: Array, roles: dict[str, int]) -> bool:
    """Whether y comes before x, as from MoveNet. A trunk runs down a picture more often than across it."""
    if positions.shape[2] != 2 or not are_fractions(positions):
        return False
    hip, shoulder = (positions[:, roles.get(joint, 0)] for joint in ("left_hip", "left_shoulder"))
    first, second = (hip - shoulder).T
    return typical(first - abs(second)) > 0


def is_from_movenet(points: Array, roles: dict[str, int]) -> bool:
    """Whether the three channels are y, x and a confidence."""
    sample = points[some_frames(len(points))]
    if sample.shape[2] != 3 or not has_y_first(without_lost(sample[..., :2]), roles):
        return False
    return split_channels(sample[..., [1, 0, 2]], roles)[1] is not None


def space_of(positions: Array, roles: dict[str, int]) -> Space:
    positions = positions[:: len(positions) // 500 + 1]
    is_flat = positions.shape[2] == 2
    body = positions if is_flat and not roles else positions[:, list(roles.values())]  # a mapping may give the roles
    if not np.isfinite(body).any():
        return "pixels" if is_flat else "world"
    extents = np.array([*map(typical, (np.fmax.reduce(body, axis=1) - np.fmin.reduce(body, axis=1)).T)])
    hips = positions[:, [roles[hip] for hip in ("left_hip", "right_hip") if hip in roles] or [0]].mean(axis=1)
    if is_flat or extents[2] < 0.02 * extents.max():
        return "fractions of a picture" if typical(abs(body[..., :2])) < 2 else "pixels"
    # MediaPipe guesses a z, from the hips. Somebody who lies down has nothing that hangs to show the way up.
    is_guessed = typical(abs(hips[:, 2])) < 0.1 * extents.max() and not _has_true_depth(positions, roles)
    farthest = np.fmax.reduce(abs(body[..., :2] - 0.5), axis=(1, 2))
    is_within = extents[:2].max() < 0.95 and typical(farthest) < 0.55
    if (is_guessed or is_within) if _hangs_in_a_picture(positions, roles) else is_guessed and _lies_in_a_picture(body):
        return "pixels" if extents.max() > _FEWEST_PIXELS else "fractions of a picture"
    away = length(hips)
    return "from the hips" if (away < 0.05 * extents.max()).sum() > 0.95 * np.isfinite(away).sum() else "world"


def is_root_relative(positions: Array, roles: dict[str, int]) -> bool:
    """Whether one joint, near the hips, is the origin in every frame."""
    if np.sum(~np.nan_to_num(positions).any(axis=(0, 2)) & np.isfinite(positions).any(axis=(0, 2))) != 1:
        return False
    hip, knee = (positions[:, roles.get(joint, 0)] for joint in ("left_hip", "left_knee"))
    return typical(length(hip)) < 0.6 * typical(length(hip - knee))


def unseen(positions: Array, visibility: Array | None, roles: dict[str, int], space: Space) -> Array:
    """Which points were out of the picture, where an estimator invents them. Hidden ones are guessed well."""
    lost = np.zeros(positions.shape[:2], bool)
    sample = positions[some_frames(len(positions))]
    if space == "fractions of a picture" and _hangs_in_a_picture(without_lost(sample), roles):
        for axis in range(2):
            lost |= abs(positions[..., axis] - 0.5) > 0.55
    if visibility is not None and (visibility > 0).any():
        for pair in zip(LIMB_JOINTS[::2], LIMB_JOINTS[1::2], strict=True):
            joints = [roles[joint] for joint in pair if joint in roles]
            lost[:, joints] |= (visibility[:, joints] < _LEAST_VISIBILITY).all(axis=1, keepdims=True)
    return lost


def _hangs_in_a_picture(positions: Array, roles: dict[str, int]) -> bool:
    """Whether these are image coordinates: Y runs down from an origin above and left of the shoulders."""
    lower = "left_hip" if "left_hip" in roles else "left_elbow"
    if not {"left_shoulder", "right_shoulder", lower} <= roles.keys():
        return False
    shoulder, other, below = (positions[:, roles[joint], :2] for joint in ("left_shoulder", "right_shoulder", lower))
    across, down = (below - shoulder).T
    upright = typical(down - np.maximum(abs(across), 0.3 * length(shoulder - other))) > 0
    return upright and typical(shoulder[:, 0]) > 0 and typical(shoulder[:, 1]) > 0


def _lies_in_a_picture(body: Array) -> bool:
    """Whether the joints are all to one side of the origin in x and y, and on both sides of it in z."""
    lowest = np.array([*map(typical, np.fmin.reduce(body, axis=1).T)])
    return bool(lowest[:2].min() > 0 > lowest[2])


def _has_true_depth(positions: Array, roles: dict[str, int]) -> bool:
    """Whether the bones keep their length, which they never do with a guessed z."""
    sizes = [length(positions[:, roles[a]] - positions[:, roles[b]]) for a, b in _BONES if {a, b} <= roles.keys()]
    return typical(np.array([typical(abs(size / typical(size) - 1)) for size in sizes])) < 0.02
