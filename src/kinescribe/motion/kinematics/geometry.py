"""Vector arithmetic on the canonical body. Positions are (frames, joints, 3).

NumPy is several times quicker with them in Fortran's order, where its inner loop runs over frames and not over x, y and
z. So these functions keep the order that they are given.
"""

import numpy as np

from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.filters import gaussian
from kinescribe.motion.kinematics.joints import ANKLES, FACE, FPS, HEAD, HIPS, KNEES, SHOULDERS, Array
from kinescribe.motion.kinematics.quantiles import median

FRAMES_AT_ONCE = 2048
"""A long take is worked on in blocks that fit the processor's cache, and is never copied whole."""


def length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def typical(values: Array) -> float:
    """The median of the finite values, or NaN if there are none."""
    known = values[np.isfinite(values)]
    return float(median(known)) if len(known) else np.nan


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def dot(first: Array, second: Array) -> Array:
    return np.einsum("...i,...i->...", first, second)


def middle(positions: Array, pair: slice) -> Array:
    return (positions[:, pair.start] + positions[:, pair.start + 1]) / 2


def across(positions: Array, pair: slice) -> Array:
    """The vector from the right joint of a pair to the left one."""
    return positions[:, pair.start] - positions[:, pair.start + 1]


def trunk(positions: Array) -> Array:
    return middle(positions, SHOULDERS) - middle(positions, HIPS)


def chest_normal(positions: Array) -> Array:
    return unit(np.cross(across(positions, SHOULDERS), trunk(positions)))


def has_face(positions: Array) -> bool:
    return positions.shape[1] > FACE


def face_direction(positions: Array) -> Array:
    """Where the face points. A head that wasn't captured is taken to turn with the chest."""
    return unit(positions[:, FACE] - positions[:, HEAD]) if has_face(positions) else chest_normal(positions)


def axes_from(left: Array, up: Array) -> Array:
    """(frames, 3, 3): left, up and ahead as rows, at right angles. `up` is a unit vector, and is kept."""
    ahead = unit(np.cross(left, up))
    return np.stack([np.cross(up, ahead), up, ahead], axis=1)


def chest_axes(positions: Array) -> Array:
    return axes_from(across(positions, SHOULDERS), unit(trunk(positions)))


def stance(positions: Array) -> Array:
    """A vector from the feet towards the head. Its length is 1 when the body is straight."""
    return (unit(trunk(positions)) + unit(middle(positions, HIPS) - middle(positions, ANKLES))) / 2


def usual_head(positions: Array) -> Array:
    """Where the head would be, for a body that has none."""
    return middle(positions, SHOULDERS) + 0.35 * trunk(positions)


def leg_length(positions: Array) -> float:
    legs = np.empty(len(positions), positions.dtype)

    def measure(frames: slice) -> None:
        hips, knees, ankles = (positions[frames, pair] for pair in (HIPS, KNEES, ANKLES))
        left, right = (length(knees - hips) + length(ankles - knees)).T
        legs[frames] = (left + right) / 2

    for_blocks(measure, len(positions), 4 * FRAMES_AT_ONCE)
    return float(median(legs))


def spread(positions: Array) -> Array:
    """At most 2,000 frames, spread over the take."""
    return positions[:: len(positions) // 2000 + 1]


def some_poses(positions: Array) -> Array:
    """At most 2,000 frames, spread over the take, in leg lengths."""
    poses = spread(positions)
    return poses / leg_length(poses)


def heading(positions: Array) -> Array:
    """Where the body faces: radians from +Z, left positive, unwrapped."""
    left_x, left_y, left_z = unit(unit(across(positions, HIPS)) + 0.5 * unit(across(positions, SHOULDERS))).T
    spine_x, spine_y, spine_z = unit(trunk(positions)).T
    # The chest's normal fails in a deep bow and the hips' line fails in a cartwheel; their sum survives both.
    chest_x, chest_z = left_y * spine_z - left_z * spine_y, left_x * spine_y - left_y * spine_x
    upright = (1 + spine_y) / 2
    return np.unwrap(np.arctan2(chest_x - upright * left_z, chest_z + upright * left_x))


def facing_of(positions: Array, body: Array) -> Array:
    """Where the character faces: the `body`'s heading, turned as far as its head mostly is. Fighters stand side-on."""
    if not has_face(positions):
        return body
    left, _, ahead = median(turned(spread(face_direction(positions)), -spread(body)))
    is_clear = np.hypot(left, ahead) > 0.5 and 0.25 < abs(offset := np.arctan2(left, ahead)) < 1.7
    return body + offset if is_clear else body


def turned(vectors: Array, angles: Array) -> Array:
    """Rotate each frame's vectors to the left, about Y."""
    angles = angles.reshape(-1, *[1] * (vectors.ndim - 2))
    cos, sin = np.cos(angles), np.sin(angles)
    result = vectors.copy(order="K")
    result[..., 0] = cos * vectors[..., 0] + sin * vectors[..., 2]
    result[..., 2] = cos * vectors[..., 2] - sin * vectors[..., 0]
    return result


def transform(positions: Array, matrix: Array, shift: Array | float = 0) -> None:
    """In place: each position times the matrix, plus the shift."""

    def move(frames: slice) -> None:
        axes = positions[frames].T
        axes[:] = (matrix.T @ axes.reshape(3, -1) + np.reshape(shift, (-1, 1))).reshape(axes.shape)

    for_blocks(move, len(positions), FRAMES_AT_ONCE)


def as_seen_by_body(positions: Array, joints: slice = slice(None)) -> Array:
    """Positions from the pelvis, with the heading taken out: X left, Y up, Z ahead."""
    return turned(positions[:, joints] - middle(positions, HIPS)[:, None], -heading(positions))


def smoothed(values: Array, seconds: float, fps: float = FPS) -> Array:
    return gaussian(values, seconds * fps)


def per_second(values: Array) -> Array:
    return FPS * np.gradient(values, axis=0) if len(values) > 1 else np.zeros_like(values)


def sampled(values: Array, frames: Array) -> Array:
    """Values at fractional frame numbers, by linear interpolation."""
    frames = np.minimum(np.maximum(frames, 0), len(values) - 1)
    before = frames.astype(int)
    after = np.minimum(before + 1, len(values) - 1)
    share = (frames - before).astype(values.dtype).reshape(-1, *[1] * (values.ndim - 1))
    return rows_of(values, before) * (1 - share) + rows_of(values, after) * share


def rows_of(values: Array, frames: Array) -> Array:
    """`values[frames]`, in the same order in memory."""
    return values.T.take(frames, axis=-1).T if values.flags.f_contiguous else values[frames]


def runs(flags: Array) -> list[tuple[int, int]]:
    """The (start, stop) of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
