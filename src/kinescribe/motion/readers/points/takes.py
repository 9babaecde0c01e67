"""Make a take from points with no skeleton. The readers of arrays, tables and marker files share this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kinescribe.errors import InputError, NoRateError
from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.geometry import FRAMES_AT_ONCE
from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.limits import check_joint_count
from kinescribe.motion.kinematics.take import PICTURES, Take, even_times
from kinescribe.motion.readers.points.coordinates import (
    is_from_movenet,
    is_root_relative,
    lost_points,
    some_frames,
    space_of,
    split_channels,
    unseen,
    without_lost,
)
from kinescribe.motion.readers.points.layouts import LAYOUTS, misfit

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
    """The layouts with that many joints, among all of them or just the `chosen` one."""
    if chosen is not None and chosen not in LAYOUTS:
        raise InputError(f"there is no layout {chosen!r}; choose one of {', '.join(LAYOUTS)}")
    return [name for name in ([chosen] if chosen else LAYOUTS) if len(LAYOUTS[name]) == joints]


def best_layout(readings: Sequence[Array], chosen: str | None) -> tuple[Array, str] | None:
    """Of several ways to read some numbers as (frames, joints, channels), the one that is most like a body."""
    options = [(points, name) for points in readings for name in layouts_for(points.shape[1], chosen)]
    if len(options) < 2:
        return options[0] if options else None
    return min(options, key=lambda option: misfit(split_channels(option[0][:4000])[0], option[1]))


def take_in_layout(points: Array, layout: str, clock: Clock) -> Take:
    """`points` is (frames, joints, channels): x and y, then perhaps z, then perhaps a confidence."""
    names = LAYOUTS[layout]
    roles = {joint: names.index(joint) for joint in JOINTS}
    if layout == "coco" and is_from_movenet(points, roles):
        points, clock = points[..., [1, 0, 2]], replace(clock, notes=["y before x, as from MoveNet", *clock.notes])
    positions, visibility = split_channels(points, roles if layout in _PICTURE_TRACKERS else None)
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
    """A take that reads from `positions`, which are neither copied nor changed."""
    check_joint_count(len(names))
    lost, some = lost_points(positions), some_frames(len(positions))
    sample = without_lost(positions[some], lost[some])
    space = space_of(sample, roles) if (labelled and not in_space) or sample.shape[2] == 2 else "world"
    if space == "world" and is_root_relative(sample, roles):
        space = "from the hips"
    if labelled:
        lost |= unseen(positions, visibility, roles, space)

    def locate(wanted: Sequence[int], frames: Array) -> Array:
        found = np.zeros((len(frames), len(wanted), 3))
        axes = 2 if space in PICTURES else 3

        def fill(block: slice) -> None:
            chosen = frames[block, None], list(wanted)
            found[block, :, :axes] = positions[chosen][..., :axes]
            found[block][lost[chosen]] = np.nan

        for_blocks(fill, len(frames), FRAMES_AT_ONCE)
        return found

    return Take(
        names,
        parents=[-1] * len(names),
        times=clock.times,
        fps=clock.fps,
        locate=locate,
        roles=roles,
        notes=clock.notes,
        space=space,
        sides_are_labelled=labelled,
        frame_numbers=clock.frame_numbers,
    )
