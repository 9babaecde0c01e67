"""The canonical body: fixed joints, Y up, measured in leg lengths, at a fixed frame rate."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.motion import halves
from kinescribe.motion.anatomy import check_human
from kinescribe.motion.axes import find_units, find_up, nearest_up
from kinescribe.motion.filters import gaussian_rows
from kinescribe.motion.geometry import FRAMES_AT_ONCE, leg_length, sampled, transform, usual_head
from kinescribe.motion.halves import Seen
from kinescribe.motion.joints import ADULT_LEG_METRES, FPS, HEAD, JOINTS, Array
from kinescribe.motion.pictures import body_in_picture
from kinescribe.motion.repair import bridge_gaps, close_cuts, replace_reference_pose
from kinescribe.motion.rig import Rig, match_rig
from kinescribe.motion.take import PICTURES, Space, Take
from kinescribe.motion.threads import for_blocks

BLUR_SECONDS = 0.018  # stops faster capture from aliasing, and makes every rate look alike
_PICTURE_EDGE_SECONDS = 0.3  # a pose estimator goes astray as somebody enters or leaves the picture
HALF_NOTES = {
    "whole": [],
    "upper": ["the legs weren't tracked, so nothing is said of them"],
    "lower": ["the arms weren't tracked, so nothing is said of them"],
}


@dataclass(frozen=True)
class Body:
    positions: Array
    """(frames, JOINTS, 3) at FPS."""
    leg_metres: float
    gaps: list[tuple[float, float]]
    """Seconds during which the capture was lost."""
    notes: list[str]
    seen: Seen = "whole"
    path_is_known: bool = True
    """Whether the capture says where the body goes."""
    depth_is_known: bool = True
    begins: float = 0
    """The second at which the motion follows a reference pose."""


@dataclass(frozen=True)
class Bearings:
    """How a capture in space lies."""

    to_body: Array
    """(3, 3): a position times this has Y up, and is in legs."""
    leg_metres: float
    seen: Seen
    skipped: int
    """The leading frames that hold a reference pose."""
    notes: list[str]


def canonical_body(take: Take, mapping: Mapping[str, str] | None = None) -> Body:
    rig = match_rig(take, mapping or {})
    positions = located(take, rig, len(take.times))
    seen = halves.half_seen(positions)
    in_picture = take.space in PICTURES
    gaps, gap_notes = bridge_gaps(positions, take.times, take.fps, _PICTURE_EDGE_SECONDS * in_picture)
    body = from_picture(positions, take, seen) if in_picture else _from_space(positions, take, rig, seen)
    positions = body.positions
    if np.isnan(positions[0, HEAD]).any():
        positions[:, HEAD] = usual_head(positions)
    positions -= positions[0, 0].round(-2)  # single precision would be coarse far from the origin
    notes = [*body.notes[:2], *rig.notes, *take.notes, *body.notes[2:], *HALF_NOTES[body.seen], *gap_notes]
    return replace(body, positions=positions.astype(np.float32, order="C"), gaps=gaps, notes=notes)


def located(take: Take, rig: Rig, frames: int) -> Array:
    """(frames, JOINTS, 3)."""
    return _in_order(lambda joints: take.locate(joints, np.arange(frames)), rig)


def rest_pose(take: Take, rig: Rig) -> Array | None:
    rest = take.rest
    return None if rest is None else _in_order(lambda joints: rest[None, joints], rig)[0]


def _in_order(positions_of: Callable[[list[int]], Array], rig: Rig) -> Array:
    """With NaN for the joints that the take lacks. Any other holds their places, which saves a copy."""
    positions = positions_of([rig.roles.get(joint, min(rig.roles.values())) for joint in JOINTS])
    positions[:, [place for place, joint in enumerate(JOINTS) if joint not in rig.roles]] = np.nan
    return positions


def find_bearings(positions: Array, take: Take, rig: Rig, seen: Seen) -> Bearings:
    """A leading reference pose is overwritten, in place."""
    rest = rest_pose(take, rig)
    check_human(positions, rest, rig.by_user)
    leg = halves.arm_length(positions) / halves.ARM_IN_LEGS if seen == "upper" else leg_length(positions)
    skipped, repairs = replace_reference_pose(positions, leg, take.fps)
    if seen == "whole":
        up, rotation = find_up(positions, rest, take.up)
        seen = "upper" if halves.legs_are_untracked(positions, rest) else seen
    else:
        up, rotation = nearest_up(halves.upward(positions, seen), take.up)
    if rig.left_handed:
        rotation[0] *= -1
    units, leg_metres = find_units(leg, take.metres_per_unit)
    if take.space == "from the hips":
        repairs.append("positions are from the hips, so no direction or speed is given")
    return Bearings(rotation.T / leg, leg_metres, seen, skipped, [f"{up} up", units, *repairs])


def made_whole(positions: Array, seen: Seen, space: Space, fps: float) -> Array:
    """In place: with a stand-in for a missing half, and on the floor if the capture follows the hips."""
    if seen == "upper":
        halves.put_on_standing_legs(positions, fps)
    elif seen == "lower":
        halves.add_hanging_arms(positions, fps)
    if space == "from the hips":
        positions[..., 1] -= positions[:, :HEAD, 1].min(axis=1, keepdims=True)
    return positions


def _from_space(positions: Array, take: Take, rig: Rig, seen: Seen) -> Body:
    found = find_bearings(positions, take, rig, seen)
    transform(positions, found.to_body)
    made_whole(positions, found.seen, take.space, take.fps)
    notes, begins = [*found.notes, *close_cuts(positions, take.times)], float(take.times[found.skipped])
    path_is_known = take.space == "world"
    return Body(resampled(positions, take), found.leg_metres, [], notes, found.seen, path_is_known, begins=begins)


def from_picture(positions: Array, take: Take, seen: Seen) -> Body:
    up, positions = body_in_picture(resampled(positions, take), seen, square_pixels=take.space == "pixels")
    positions = np.concatenate([positions, np.full((len(positions), 1, 3), np.nan)], axis=1)
    if seen == "upper":
        halves.put_on_standing_legs(positions, FPS)
    caveat = "image coordinates: depth is estimated, so fewer actions are named, with no direction, speed or turn"
    return Body(positions, ADULT_LEG_METRES, [], [f"{up} up", take.space, caveat], seen, False, False)


def resampled(positions: Array, take: Take) -> Array:
    times = np.arange(max(round(take.duration * FPS), 2)) / FPS
    frames = np.interp(times, take.times, np.arange(len(positions)))
    result = np.empty((len(frames), *positions.shape[1:]), positions.dtype, order="F")

    def fill(block: slice) -> None:
        first, last = frames[block][[0, -1]].astype(int).tolist()
        blurred = gaussian_rows(positions, BLUR_SECONDS * take.fps, first, min(last + 2, len(positions)))
        result[block] = sampled(np.asfortranarray(blurred), frames[block] - first)

    for_blocks(fill, len(frames), math.ceil(FRAMES_AT_ONCE * min(FPS / take.fps, 1)))
    return result
