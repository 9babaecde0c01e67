"""The canonical body: fixed joints, Y up, measured in leg lengths, at a fixed frame rate."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.axes import find_units, find_up
from kinescribe.motion.geometry import leg_length, middle, sampled, smoothed, trunk
from kinescribe.motion.joints import FPS, JOINTS, SHOULDERS, Array
from kinescribe.motion.repair import bridge_gaps, close_cuts, replace_reference_pose
from kinescribe.motion.rig import match_rig
from kinescribe.motion.take import Take

_BLUR_SECONDS = 0.018  # stops faster capture from aliasing, and makes every rate look alike


@dataclass(frozen=True)
class Body:
    positions: Array
    """(frames, JOINTS, 3) at FPS."""
    leg_metres: float
    gaps: list[tuple[float, float]]
    """Seconds during which the capture was lost."""
    notes: list[str]


def canonical_body(take: Take, mapping: Mapping[str, str] | None = None) -> Body:
    rig = match_rig(take, mapping or {})
    numbers = [rig.roles[joint] for joint in JOINTS if joint in rig.roles]
    positions = take.locate(numbers, np.arange(len(take.times)))
    gaps, gap_notes = bridge_gaps(positions, take.times)
    leg = leg_length(positions)
    if leg < 1e-9:
        raise SkeletonError("has legs of no length; export it with its skeleton's offsets")
    pose_notes = replace_reference_pose(positions, take.fps)
    up, rotation = find_up(positions, None if take.rest is None else take.rest[numbers])
    if rig.left_handed:
        rotation[0] *= -1
    units, leg_metres = find_units(leg)
    positions = positions @ (rotation.T / leg)
    cut_notes = close_cuts(positions, take.times)
    positions = _resampled(positions, take)
    positions -= positions[0, 0].round(-2)  # single precision would be coarse far from the origin
    if "head" not in rig.roles:
        head = middle(positions, SHOULDERS) + 0.35 * trunk(positions)
        positions = np.concatenate([positions, head[:, None]], axis=1)
    notes = [f"{up} up", units, *rig.notes, *take.notes, *pose_notes, *cut_notes, *gap_notes]
    return Body(positions.astype(np.float32), leg_metres, gaps, notes)


def _resampled(positions: Array, take: Take) -> Array:
    times = np.arange(max(round(take.duration * FPS), 2)) / FPS
    frames = np.interp(times, take.times, np.arange(len(positions)))
    return sampled(smoothed(positions, _BLUR_SECONDS, take.fps), frames)
