"""The canonical body: fixed joints, Y up, measured in leg lengths, at a fixed frame rate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kinescribe.models.threads import for_blocks
from kinescribe.motion.body import halves
from kinescribe.motion.body.anatomy import check_rigid
from kinescribe.motion.body.calibration import CalibratedRig, Calibration, calibrate, leg_of, rest_pose
from kinescribe.motion.body.face import located_with_face
from kinescribe.motion.body.halves import Seen
from kinescribe.motion.body.pictures import body_in_picture, bridge_picture, half_in_picture
from kinescribe.motion.body.rig import Rig, match_rig
from kinescribe.motion.body.spare_points import missing_half_notes
from kinescribe.motion.kinematics.absences import body_frames
from kinescribe.motion.kinematics.filters import gaussian_rows
from kinescribe.motion.kinematics.geometry import FRAMES_AT_ONCE, sampled, transform, usual_head
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, FACE, FPS, HEAD, Array
from kinescribe.motion.kinematics.loops import loops
from kinescribe.motion.kinematics.repair import bridge_gaps, close_cuts, replace_reference_pose
from kinescribe.motion.kinematics.take import PICTURES, Space, Take

BLUR_SECONDS = 0.018  # stops faster capture from aliasing, and makes every rate look alike


@dataclass(frozen=True)
class Body:
    positions: Array
    """(frames, JOINTS, 3) at FPS, with the FACE point too if it is known."""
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
    kept_frames: Array | None = None
    """The clip's frame for each row of `positions`, where long absences are left out. Those are gaps too."""
    size_is_known: bool = True
    """Whether `leg_metres` is more than a guess."""
    floor: float | None = None
    """The height of the ankles of a body that stands on it, if the capture has heights."""
    sides_are_known: bool = True
    """If false, the body may be its own mirror image."""
    joint_map: str = ""
    loops: bool = False
    """Whether the last frame leads back into the first."""
    points: Array | None = None
    """The joints (frames, JOINTS, 2) in a picture with square pixels, if that is all that was captured. Y is up."""

    @property
    def frames(self) -> Array:
        """The clip's frame for each row of `positions`."""
        return np.arange(len(self.positions)) if self.kept_frames is None else self.kept_frames


def canonical_body(
    take: Take, mapping: Mapping[str, str] | None = None, calibrated: CalibratedRig | None = None
) -> Body:
    """Unless the rig is `calibrated` already, it is matched and calibrated from this take alone."""
    rig = calibrated.rig if calibrated else match_rig(take, mapping or {})
    positions = located_with_face(take, rig)
    if take.space in PICTURES:
        seen = half_in_picture(positions)
        gaps, gap_notes = bridge_picture(positions, take.times, take.fps, seen)
        body = from_picture(positions, take, seen)
    else:
        seen = halves.half_seen(positions[:, :FACE])
        gaps, gap_notes = bridge_gaps(positions, take.times, take.fps, 0)
        body = _from_space(positions, take, rig, seen, calibrated.calibration if calibrated else None)
    positions = body.positions
    if np.isnan(positions[0, HEAD]).any():
        positions[:, HEAD] = usual_head(positions)
    origin = positions[0, 0].round(-2)  # single precision would be coarse far from the file's own
    positions -= origin
    body = body if body.floor is None else replace(body, floor=body.floor - float(origin[1]))
    half_notes = missing_half_notes(take, rig.roles, body.seen)
    notes = [*body.notes[:2], *rig.notes, *take.notes, *body.notes[2:], *half_notes, *gap_notes]
    if take.comes_and_goes:
        body = replace(body, kept_frames=body_frames(take))
        gaps = [(0, take.times.item(0) - 0.5 / FPS)] * (take.times.item(0) > 0.5 / FPS) + gaps
    return replace(
        body, positions=positions.astype(np.float32, order="C"), gaps=gaps, notes=notes, joint_map=rig.joint_map
    )


def placed(positions: Array, take: Take, rig: Rig, seen: Seen, calibration: Calibration | None) -> tuple[Body, Array]:
    """A Body with its positions still as captured, and the matrix that puts them in leg lengths with Y up.

    A leading reference pose is overwritten, in place.
    """
    leg = leg_of(positions, seen)
    skipped, repairs = replace_reference_pose(positions, leg, take.fps) if leg > 1e-9 else (0, [])
    if calibration is None:
        calibration = calibrate(positions, take, rig, seen)
    elif take.roles is not None:
        check_rigid(positions)
    size = calibration.size
    if take.roles is not None:  # trials in one table may be different people's
        size = size._replace(leg_metres=size.leg_metres * leg / calibration.leg)
    elif (
        not 3 < max(leg / calibration.leg, calibration.leg / max(leg, 1e-12)) < 2000
    ):  # a clip in other units keeps its own
        leg = calibration.leg
    if seen == "whole" and halves.legs_are_untracked(positions, rest_pose(take, rig)):
        seen = "upper"
    if take.space == "from the hips":
        repairs.append("positions are from the hips, so no direction or speed is given")
    body = Body(
        positions,
        size.leg_metres,
        gaps=[],
        notes=[f"{calibration.up} up", size.note, *repairs],
        seen=seen,
        path_is_known=take.space == "world",
        begins=float(take.times[skipped]),
        size_is_known=size.is_known,
        floor=calibration.floor / calibration.leg if take.space == "world" else None,
        sides_are_known=rig.sides_are_known,
    )
    return body, calibration.rotation / leg


def made_whole(positions: Array, seen: Seen, space: Space, fps: float) -> Array:
    """Fill in a missing half, and put a body that was captured from its hips on the floor. Works in place."""
    if seen == "upper":
        halves.put_on_standing_legs(positions, fps)
    elif seen == "lower":
        halves.add_hanging_arms(positions, fps)
    if space == "from the hips":
        positions[..., 1] -= positions[:, :HEAD, 1].min(axis=1, keepdims=True)
    return positions


def _from_space(positions: Array, take: Take, rig: Rig, seen: Seen, calibration: Calibration | None) -> Body:
    body, to_body = placed(positions, take, rig, seen, calibration)
    transform(positions, to_body)
    made_whole(positions, body.seen, take.space, take.fps)
    notes = [*body.notes, *close_cuts(positions, take.times)]
    return replace(body, positions=resampled(positions, take), notes=notes, loops=loops(positions))


def from_picture(positions: Array, take: Take, seen: Seen) -> Body:
    given_up = take.up if take.up_from == "user" else None
    up, points, positions = body_in_picture(resampled(positions, take), seen, take.space == "pixels", given_up)
    positions = np.concatenate([positions, np.full((len(positions), 1, 3), np.nan)], axis=1)
    if seen == "upper":
        halves.put_on_standing_legs(positions, FPS)
    caveat = "image coordinates: depth is estimated, so fewer actions are named, with no direction, speed or turn"
    body = Body(positions, ADULT_LEG_METRES, [], [f"{up} up", take.space, caveat], seen, False, False)
    return replace(body, points=points) if take.space == "pixels" else body


def resampled(positions: Array, take: Take) -> Array:
    times = body_frames(take) / FPS
    frames = np.interp(times, take.times, np.arange(len(positions)))
    result = np.empty((len(frames), *positions.shape[1:]), positions.dtype, order="F")

    def fill(block: slice) -> None:
        first, last = frames[block][[0, -1]].astype(int).tolist()
        blurred = gaussian_rows(positions, BLUR_SECONDS * take.fps, first, min(last + 2, len(positions)))
        result[block] = sampled(np.asfortranarray(blurred), frames[block] - first)

    for_blocks(fill, len(frames), math.ceil(FRAMES_AT_ONCE * min(FPS / take.fps, 1)))
    return result
