"""Repair faults of capture and export: lost samples, a reference pose at the start, and cuts."""

from functools import reduce

import numpy as np

from kinescribe.errors import InputError, some_of
from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.filters import median_of_five
from kinescribe.motion.kinematics.geometry import (
    FRAMES_AT_ONCE,
    across,
    length,
    middle,
    runs,
    transform,
    trunk,
    turned,
    unit,
)
from kinescribe.motion.kinematics.joints import HEAD, HIPS, SHOULDERS, Array
from kinescribe.motion.kinematics.quantiles import median

LONGEST_BRIDGE_SECONDS = 0.5
_MOST_REFERENCE_FRAMES = 3


def is_known(positions: Array) -> Array:
    """For each frame and joint, whether it has a position: not NaN, infinite or absurd."""
    known = np.ones(positions.shape[:2], bool, order="F")

    def check(frames: slice) -> None:
        usable = abs(positions[frames]) < 1e15
        if not usable.all():
            known[frames] = reduce(np.logical_and, usable.T).T

    for_blocks(check, len(positions), FRAMES_AT_ONCE)
    return known


def bridge_gaps(
    positions: Array, times: Array, fps: float, margin: float
) -> tuple[list[tuple[float, float]], list[str]]:
    """Fill lost samples in place. Returns the gaps too long to trust the filling, and notes.

    A joint that was never captured stays NaN. With a `margin`, a loss at either end is a gap too, and gaps grow by it.
    """
    lost = ~is_known(positions)
    lost[:, lost.all(axis=0)] = False
    whole = np.asarray(~lost[:, :HEAD].any(axis=1))
    if whole.sum() < 2:
        raise InputError("has missing values (NaN) in nearly every frame; fill the gaps and export it again")
    for joint in np.flatnonzero(lost.any(axis=0)):
        gone = lost[:, joint]
        for track in positions[:, joint].T:
            track[gone] = np.interp(times[gone], times[~gone], track[~gone])
    gaps, bridged = [], 0
    for start, stop in runs(~whole):
        begin, end = float(times[start]), float(times[min(stop, len(times) - 1)])
        if end - begin > LONGEST_BRIDGE_SECONDS + 1e-6 or (margin and (start == 0 or stop == len(times))):
            gaps.append((max(begin - margin, 0), min(end + margin, float(times[-1] + 1 / fps))))
        else:
            bridged += stop - start
    notes = [f"bridged {bridged} frame{'s' * (bridged > 1)} with missing values (NaN)"] if bridged else []
    skips = np.flatnonzero(np.diff(times) > max(LONGEST_BRIDGE_SECONDS, 1.5 / fps) + 1e-6)  # rows that aren't there
    gaps = sorted(gaps + [(float(times[row] + 1 / fps), float(times[row + 1])) for row in skips])
    if gaps:
        listing = some_of([f"{begin:.1f}-{end:.1f} s" for begin, end in gaps], 5)
        notes.append(f"missing values (NaN) at {listing}: not bridged, so not described")
    return gaps, notes


def replace_reference_pose(positions: Array, leg: float, fps: float) -> tuple[int, list[str]]:
    """Overwrite, in place, leading frames that the motion jumps away from. Returns how many, and notes."""
    opening = positions[: _MOST_REFERENCE_FRAMES + 8] / leg
    pelvis = middle(opening, SHOULDERS if np.isnan(opening[0, HIPS]).any() else HIPS)
    opening = opening[:, is_known(opening)[0]]
    steps = length(np.diff(opening - pelvis[:, None], axis=0)).max(axis=1) + length(np.diff(pelvis, axis=0))
    for count in range(min(_MOST_REFERENCE_FRAMES, len(steps) - 1), 0, -1):
        if steps[count - 1] > max(0.1, 4 / fps, 4 * median(steps[count:])):
            positions[:count] = positions[count]
            frames = "frame" if count == 1 else f"{count} frames"
            return count, [f"ignored the first {frames}: a T-pose, or another pose that the motion jumps from"]
    return 0, []


def close_cuts(positions: Array, times: Array) -> list[str]:
    """Remove the leaps and spins between two frames where takes were joined or looped, and return notes.

    Carry on, in place, from where it was, so that the leap isn't measured. `positions` are in legs, with Y up.
    """
    pelvis, hips, spans = middle(positions, HIPS), across(positions, HIPS), np.diff(times)[:, None]
    spins = (np.diff(np.arctan2(-hips[:, 2], hips[:, 0])) + np.pi) % (2 * np.pi) - np.pi
    steps = np.column_stack([np.diff(pelvis[:, ::2], axis=0), spins])
    usual = median_of_five(steps / spans) * spans
    upright = unit(trunk(positions))[:, 1] > 0.7  # in a tumble, the heading really does flip
    leaps = length((steps - usual)[:, :2]) > np.maximum(0.3, 4 * spans[:, 0])
    leaps |= (abs(steps - usual)[:, 2] > np.maximum(0.7, 12 * spans[:, 0])) & upright[1:] & upright[:-1]
    cuts = np.flatnonzero(leaps) + 1
    angle = np.zeros(1)
    for cut, stop in zip(cuts, [*cuts[1:], None], strict=False):
        onward = turned(np.array([[usual[cut - 1, 0], 0, usual[cut - 1, 1]]]), angle)
        place = (middle(positions[cut - 1 : cut], HIPS) + onward) * [1, 0, 1]
        angle += usual[cut - 1, 2] - spins[cut - 1]
        turn = turned(np.eye(3), angle)
        transform(positions[cut:stop], turn, place[0] - pelvis[cut] * [1, 0, 1] @ turn)
    return [f"closed {len(cuts)} cut{'s' * (len(cuts) > 1)} where the body leaps to a new place"] if len(cuts) else []
