"""Mend what capture and export leave behind: lost samples and a reference pose at the start."""

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.geometry import leg_length, length, middle, runs
from kinescribe.motion.joints import HIPS, Array

LONGEST_BRIDGE_SECONDS = 0.5
_MOST_REFERENCE_FRAMES = 3


def is_known(positions: Array) -> Array:
    """For each frame and joint, whether it has a position: not NaN, infinite or absurd."""
    return np.asarray((abs(positions) < 1e15).all(axis=2))


def bridge_gaps(positions: Array, times: Array) -> tuple[list[tuple[float, float]], list[str]]:
    """Fill lost samples in place. Returns the gaps too long to trust the filling, and notes."""
    lost = ~is_known(positions)
    if not lost.any():
        return [], []
    whole = np.asarray(~lost.any(axis=1))
    if whole.sum() < 2:
        raise InputError("has missing values (NaN) in nearly every frame; fill the gaps and export it again")
    for joint in np.flatnonzero(lost.any(axis=0)):
        gone = lost[:, joint]
        for track in positions[:, joint].T:
            track[gone] = np.interp(times[gone], times[~gone], track[~gone])
    gaps, bridged = [], 0
    for start, stop in runs(~whole):
        begin, end = float(times[start]), float(times[min(stop, len(times) - 1)])
        if end - begin > LONGEST_BRIDGE_SECONDS + 1e-6:
            gaps.append((begin, end))
        else:
            bridged += stop - start
    notes = [f"bridged {bridged} frame{'s' * (bridged > 1)} with missing values (NaN)"] if bridged else []
    if gaps:
        listing = ", ".join(f"{begin:.1f}-{end:.1f} s" for begin, end in gaps[:5]) + " and more" * (len(gaps) > 5)
        notes.append(f"missing values (NaN) at {listing}: too long to bridge, so not described")
    return gaps, notes


def replace_reference_pose(positions: Array, fps: float) -> list[str]:
    """Overwrite, in place, leading frames that the motion jumps away from. Frame numbers keep their times."""
    opening = positions[: _MOST_REFERENCE_FRAMES + 8] / leg_length(positions)
    pelvis = middle(opening, HIPS)
    steps = length(np.diff(opening - pelvis[:, None], axis=0)).max(axis=1) + length(np.diff(pelvis, axis=0))
    for count in range(min(_MOST_REFERENCE_FRAMES, len(steps) - 1), 0, -1):
        if steps[count - 1] > max(0.1, 4 / fps, 4 * np.median(steps[count:])):
            positions[:count] = positions[count]
            frames = "frame" if count == 1 else f"{count} frames"
            return [f"ignored the first {frames}: a T-pose, or another pose that the motion jumps from"]
    return []
