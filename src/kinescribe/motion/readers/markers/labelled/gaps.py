"""Fill a hidden marker from three others on the same part of the body."""

import numpy as np

from kinescribe.motion.kinematics.geometry import length, runs, unit
from kinescribe.motion.kinematics.joints import Array

_MOST_STRETCH = 0.015
"""How much the distance to a marker on the same part may vary, as a share of the body's size."""


def local_axes(first: Array, second: Array, third: Array) -> Array:
    """(frames, 3, 3): rows that are fixed in the body which carries the three points."""
    along = unit(second - first)
    normal = unit(np.cross(along, third - first))
    return np.stack([along, normal, np.cross(along, normal)], axis=1)


def filled(points: Array, marker: int) -> Array:
    """The marker's track (frames, 3), still NaN where too few of its neighbours are seen. It may be a view."""
    lost = np.isnan(points[:, marker, 0])
    if not lost.any() or lost.all():
        return points[:, marker]
    track = points[:, marker].copy()
    neighbours = _neighbours(points, marker, np.flatnonzero(~lost))
    for start, stop in runs(lost):
        frames = np.arange(max(start - 1, 0), min(stop + 1, len(track)))
        near = points[frames[:, None], neighbours]
        seen = near[:, np.isfinite(near).all(axis=(0, 2))]
        if seen.shape[1] >= 3:
            # The third is the one furthest from the line through the first two.
            widths = length(np.cross(seen[0, 1] - seen[0, 0], seen[0] - seen[0, 0]))
            origin, axes = seen[:, 0], local_axes(seen[:, 0], seen[:, 1], seen[:, widths.argmax()])
            edges = ~lost[frames]
            local = np.einsum("fij,fj->fi", axes[edges], track[frames[edges]] - origin[edges])
            between = np.column_stack([np.interp(frames, frames[edges], axis) for axis in local.T])
            track[frames] = origin + np.einsum("fij,fi->fj", axes, between)
    return track


def _neighbours(points: Array, marker: int, frames: Array) -> Array:
    """Markers that keep their distance from this one, nearest first."""
    poses = points[frames[:: len(frames) // 300 + 1]]
    distances = np.ma.masked_invalid(length(poses - poses[:, [marker]]))
    usual, stretch = np.ma.median(distances, axis=0).filled(np.inf), distances.std(axis=0).filled(np.inf)
    size = 1.5 * np.quantile(usual[np.isfinite(usual)], 0.9)
    rigid = np.flatnonzero((stretch < _MOST_STRETCH * size) & (usual > 0.01 * size) & (usual < 0.3 * size))
    return rigid[np.argsort(stretch[rigid] + 0.02 * usual[rigid])][:6]
