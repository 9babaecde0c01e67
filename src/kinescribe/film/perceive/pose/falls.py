"""Falls, measured in the picture. An estimator garbles a falling body's limbs, but mostly keeps hold of its trunk."""

from collections.abc import Iterator

import numpy as np

from kinescribe.film.media.boxes import Floats
from kinescribe.film.pose.bodies import POSES_A_SECOND
from kinescribe.motion.body.depth import apparent_leg
from kinescribe.motion.kinematics.filters import median_of_five
from kinescribe.motion.kinematics.geometry import middle, runs, smoothed
from kinescribe.motion.kinematics.joints import HIPS, SHOULDERS

_QUICK, _SINKING = 0.85, 0.15  # legs a second
_SHOULDERS_DROP, _HIPS_DROP = 0.45, 0.3  # legs
_LEVEL = 0.22
"""In legs, the most that the shoulders are above the hips once down. They are 0.65 above when upright."""
_SETTLING, _STAYS_DOWN = round(0.8 * POSES_A_SECOND), round(1.5 * POSES_A_SECOND)


def falls_in(times: Floats, points: Floats, shot_end: float) -> Iterator[tuple[float, float]]:
    """When the trunk drops quickly, hips and all, and then stays down and level. `points` have Y down."""
    is_seen = np.isfinite(middle(points, SHOULDERS) + middle(points, HIPS)).all(axis=1)
    if is_seen.sum() < POSES_A_SECOND:
        return
    times, points = times[is_seen], points[is_seen]
    even = np.arange(times[0], times[-1], 1 / POSES_A_SECOND)
    shoulders, hips = (median_of_five(np.interp(even, times, middle(points, pair)[:, 1])) for pair in (SHOULDERS, HIPS))
    legs = np.interp(even, times, apparent_leg(points))
    speeds = np.gradient(smoothed(shoulders, 0.13, POSES_A_SECOND)) * POSES_A_SECOND / legs
    for start, stop in runs(smoothed(speeds, 0.15, POSES_A_SECOND) > _SINKING):
        leg, after = legs[start], slice(min(stop + _SETTLING // 2, len(even) - 3), stop + _SETTLING + _STAYS_DOWN)
        drops = [np.quantile(heights[after], 0.2) - heights[start] for heights in (shoulders, hips)]
        is_down = drops[0] > _SHOULDERS_DROP * leg and drops[1] > _HIPS_DROP * leg
        is_down &= shot_end - even[stop - 1] > 0.5  # or they may be about to come up again
        if is_down and speeds[start:stop].max() > _QUICK and np.median((hips - shoulders)[after]) < _LEVEL * leg:
            yield even.item(start), even.item(stop - 1)
