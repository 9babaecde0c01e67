"""Loose points in, a take out: what arrays, tables and marker files share."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kinescribe.errors import InputError, NoRateError
from kinescribe.motion.geometry import length
from kinescribe.motion.joints import JOINTS, LIMB_JOINTS, Array
from kinescribe.motion.limits import check_joint_count
from kinescribe.motion.readers.layouts import LAYOUTS, misfit
from kinescribe.motion.take import Space, Take, even_times

_LEAST_VISIBILITY = 0.3
_SIDES_FROM_ANATOMY = ("humanml3d", "kinect", "kinescribe", "msr", "utd")
_PICTURE_TRACKERS = ("coco", "halpe", "mediapipe", "openpose", "openpose18")


@dataclass(frozen=True)
class Clock:
    times: Array
    fps: float
    frame_numbers: Array | None = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def even(cls, frames: int, fps: float | None, first_frame: int = 0) -> "Clock":
        if fps is None:
            raise NoRateError("holds no frame rate; give it with --fps (in Python, fps=)")
        return cls(even_times(frames, fps), fps, first_frame + np.arange(frames))


def layouts_for(joints: int, chosen: str | None) -> list[str]:
    """Those with so many joints."""
    if chosen is not None and chosen not in LAYOUTS:
        raise InputError(f"there is no layout {chosen!r}; choose one of {', '.join(LAYOUTS)}")
    return [name for name in ([chosen] if chosen else LAYOUTS) if len(LAYOUTS[name]) == joints]


def best_layout(readings: Sequence[Array], chosen: str | None) -> tuple[Array, str] | None:
    """Of several ways to read some numbers as (frames, joints, channels), the one that is most like a body."""
    options = [(points, name) for points in readings for name in layouts_for(points.shape[1], chosen)]
    if len(options) < 2:
        return options[0] if options else None
    return min(options, key=lambda option: misfit(_split_channels(option[0][:4000])[0], option[1]))


def take_in_layout(points: Array, layout: str, clock: Clock) -> Take:
    """`points` is (frames, joints, channels): x and y, then perhaps z, then perhaps a confidence."""
    names = LAYOUTS[layout]
    roles = {joint: names.index(joint) for joint in JOINTS}
    positions, visibility = _split_channels(points, roles if layout in _PICTURE_TRACKERS else None)
    take = take_of_points(positions, visibility, names, roles, clock, layout not in _SIDES_FROM_ANATOMY)
    return replace(take, notes=[f"{layout} layout", *take.notes])


def take_of_points(
    positions: Array,
    visibility: Array | None,
    names: Sequence[str],
    roles: dict[str, int],
    clock: Clock,
    labelled: bool = True,
    in_space: bool = False,
) -> Take:
    check_joint_count(len(names))
    positions = without_lost(positions)
    space = _space_of(positions, roles) if (labelled and not in_space) or positions.shape[2] == 2 else "world"
    if space in ("pixels", "fractions of a picture"):
        positions = np.dstack([positions[..., :2], np.zeros(positions.shape[:2])])
    if labelled:
        positions[_unseen(positions, visibility, roles, space)] = np.nan
    return Take(
        names,
        parents=[-1] * len(names),
        times=clock.times,
        fps=clock.fps,
        locate=lambda wanted, frames: positions[frames[:, None], list(wanted)].astype(float),
        roles=roles,
        notes=clock.notes,
        space=space,
        sides_are_labelled=labelled,
        frame_numbers=clock.frame_numbers,
    )


def without_lost(positions: Array) -> Array:
    """A copy with NaN for lost points. Trackers write zeros for those, but one joint may be the origin throughout."""
    zero = np.asarray(~positions.any(axis=2))
    always = zero.all(axis=0)
    if always.sum() == 1:
        zero[:, always] = zero.all(axis=1, keepdims=True)
    return np.where(zero[..., None] | ~(abs(positions) < 1e15), np.nan, positions)


def _split_channels(points: Array, roles: dict[str, int] | None = None) -> tuple[Array, Array | None]:
    """A third channel may be depth or confidence."""
    if points.shape[2] > 3:
        return points[..., :3], points[..., 3]
    if points.shape[2] == 2:
        return points, None
    known = points[np.isfinite(points).all(axis=2)]
    if len(known) and known[:, 2].min() >= 0 and known[:, 2].max() <= 2:
        in_pixels = known[:, :2].max() > 50
        if in_pixels or (roles and known[:, 2].max() <= 1 and _hangs_in_a_picture(without_lost(points), roles)):
            return points[..., :2], points[..., 2] if known[:, 2].any() else None
    return points, None


def _typical(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan


def _hangs_in_a_picture(positions: Array, roles: dict[str, int]) -> bool:
    """Y runs down from an origin that is above the shoulders and to their left."""
    lower = "left_hip" if "left_hip" in roles else "left_elbow"
    if not {"left_shoulder", lower} <= roles.keys():
        return False
    shoulder = positions[:, roles["left_shoulder"]]
    across, down = (positions[:, roles[lower], :2] - shoulder[:, :2]).T
    return _typical(down - abs(across)) > 0 and _typical(shoulder[:, 0]) > 0 and _typical(shoulder[:, 1]) > 0


def _space_of(positions: Array, roles: dict[str, int]) -> Space:
    body = positions[:: len(positions) // 500 + 1, list(roles.values())]
    if not np.isfinite(body).any():
        return "world"
    extents = np.array(
        [_typical(np.fmax.reduce(axis, axis=1) - np.fmin.reduce(axis, axis=1)) for axis in body.T.swapaxes(1, 2)]
    )
    if len(extents) == 2 or extents[2] < 0.02 * extents.max() or _hangs_in_a_picture(positions, roles):
        return "fractions of a picture" if _typical(abs(body[..., :2])) < 2 else "pixels"
    if {"left_hip", "right_hip"} <= roles.keys():
        away = length(positions[:, [roles["left_hip"], roles["right_hip"]]].mean(axis=1))
        if (away < 0.05 * extents.max()).sum() > 0.95 * np.isfinite(away).sum():
            return "from the hips"
    return "world"


def _unseen(positions: Array, visibility: Array | None, roles: dict[str, int], space: Space) -> Array:
    """A pose estimator invents joints that are out of the picture. It guesses well at one that is only hidden."""
    unseen = np.zeros(positions.shape[:2], bool)
    if space == "fractions of a picture" and _typical(positions[..., 1]) > 0:
        unseen |= (abs(positions[..., :2] - 0.5) > 0.55).any(axis=2)
    if visibility is not None and (visibility > 0).any():
        for pair in zip(LIMB_JOINTS[::2], LIMB_JOINTS[1::2], strict=True):
            joints = [roles[joint] for joint in pair if joint in roles]
            unseen[:, joints] |= (visibility[:, joints] < _LEAST_VISIBILITY).all(axis=1, keepdims=True)
    return unseen
