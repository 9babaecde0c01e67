"""Vector arithmetic on the canonical body. Positions are (frames, joints, 3)."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from kinescribe.motion.joints import ANKLES, FPS, HIPS, KNEES, SHOULDERS, Array


def length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def typical(values: Array) -> float:
    """The median of those that are known."""
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-9)[..., None]


def dot(first: Array, second: Array) -> Array:
    return np.einsum("...i,...i->...", first, second)


def middle(positions: Array, pair: slice) -> Array:
    return (positions[:, pair.start] + positions[:, pair.start + 1]) / 2


def across(positions: Array, pair: slice) -> Array:
    """From the right joint of a pair to the left one."""
    return positions[:, pair.start] - positions[:, pair.start + 1]


def trunk(positions: Array) -> Array:
    return middle(positions, SHOULDERS) - middle(positions, HIPS)


def usual_head(positions: Array) -> Array:
    """Where the head would be, for a body that has none."""
    return middle(positions, SHOULDERS) + 0.35 * trunk(positions)


def leg_length(positions: Array) -> float:
    thighs = length(positions[:, KNEES] - positions[:, HIPS])
    shins = length(positions[:, ANKLES] - positions[:, KNEES])
    return float(np.median((thighs + shins).mean(axis=1)))


def heading(positions: Array) -> Array:
    """Where the body faces: radians from +Z, left positive, unwrapped."""
    left = unit(unit(across(positions, HIPS)) + 0.5 * unit(across(positions, SHOULDERS)))
    spine = unit(trunk(positions))
    # The chest's normal fails in a deep bow and the hips' line fails in a cartwheel; their sum survives both.
    chest = np.cross(left, spine)
    upright = (1 + spine[:, 1]) / 2
    return np.unwrap(np.arctan2(chest[:, 0] - upright * left[:, 2], chest[:, 2] + upright * left[:, 0]))


def turned(vectors: Array, angles: Array) -> Array:
    """Rotate each frame's vectors to the left, about Y."""
    angles = angles.reshape(-1, *[1] * (vectors.ndim - 2))
    cos, sin = np.cos(angles), np.sin(angles)
    result = vectors.copy()
    result[..., 0] = cos * vectors[..., 0] + sin * vectors[..., 2]
    result[..., 2] = cos * vectors[..., 2] - sin * vectors[..., 0]
    return result


def as_seen_by_body(positions: Array) -> Array:
    """Positions from the pelvis, with the heading taken out: X left, Y up, Z ahead."""
    return turned(positions - middle(positions, HIPS)[:, None], -heading(positions))


def smoothed(values: Array, seconds: float, fps: float = FPS) -> Array:
    return gaussian_filter1d(values, seconds * fps, axis=0, mode="nearest", truncate=3.0)


def per_second(values: Array) -> Array:
    return np.gradient(values, axis=0) * FPS if len(values) > 1 else np.zeros_like(values)


def sampled(values: Array, frames: Array) -> Array:
    """Values at fractional frame numbers, by linear interpolation."""
    frames = np.clip(frames, 0, len(values) - 1)
    before = frames.astype(int)
    after = np.minimum(before + 1, len(values) - 1)
    share = (frames - before).astype(values.dtype).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[after] * share


def runs(flags: Array) -> list[tuple[int, int]]:
    """The (start, stop) of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
