"""Turn a stream's rows of numbers into takes, with the code that reads files."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from kinescribe.errors import InputError, SkeletonError
from kinescribe.motion.body.calibration import CalibratedRig
from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.body.rig.performers import split_performers
from kinescribe.motion.kinematics.absences import nearest_rows
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import PICTURES, Take
from kinescribe.motion.readers import Given
from kinescribe.motion.readers.markers.labelled.landmarks import are_markers
from kinescribe.motion.readers.points.arrays import readings_of
from kinescribe.motion.readers.points.coordinates import split_channels, unseen, without_lost
from kinescribe.motion.readers.points.layouts import LAYOUTS
from kinescribe.motion.readers.points.takes import Clock, best_layout, layouts_for, take_in_layout, take_of_points
from kinescribe.motion.readers.skeletons.bvh import drop_repeated_offsets
from kinescribe.motion.readers.skeletons.forward_kinematics import Joint, locate, skeleton_take


class Reader(ABC):
    rows: Array
    """The current frames. A take reads these each time it is posed, so one take serves the whole stream."""
    calibrated: CalibratedRig | None = None
    """The rig as worked out from all of a file's clips, where a file is replayed."""

    @abstractmethod
    def take(self, clock: Clock) -> Take:
        """One performer's take, worked out from the current rows."""


class ChannelReader(Reader):
    """Reads rows of BVH channels."""

    def __init__(self, joints: list[Joint], performer: int | None = None) -> None:
        self._joints, self._performer = joints, performer

    @classmethod
    def for_each_performer(cls, joints: list[Joint], first_row: Array) -> list[Reader]:
        everyone = cls(joints)
        everyone.rows = np.nan_to_num([first_row, first_row], posinf=0, neginf=0)
        performers = len(split_performers(everyone.take(Clock.even(2, 1))))
        return [everyone] if performers == 1 else [cls(joints, number) for number in range(performers)]

    def take(self, clock: Clock) -> Take:
        joints = deepcopy(self._joints)
        take = skeleton_take(joints, self.rows, clock.times, clock.fps)
        drop_repeated_offsets(joints, self.rows)
        # Later calls pose the rows that are in hand by then.
        take = replace(take, locate=lambda wanted, frames: locate(joints, self.rows, wanted, frames))
        if self._performer is None:
            return take
        performers = split_performers(take)
        if len(performers) < max(self._performer + 1, 2):
            raise SkeletonError("holds skeletons that can't be told apart; send each in a stream of its own")
        return performers[self._performer]


class ReplayReader(Reader):
    """Replays a take that was read from a file. Each row is just a frame's time."""

    def __init__(self, whole: Take, calibrated: CalibratedRig | None) -> None:
        self._whole, self.calibrated = whole, calibrated

    def take(self, clock: Clock) -> Take:
        return replace(self._whole, times=clock.times, fps=clock.fps, locate=self._pose, comes_and_goes=False)

    def _pose(self, wanted: Sequence[int], frames: Array) -> Array:
        numbers, is_there = nearest_rows(self._whole, self.rows[frames])
        return np.where(is_there[:, None, None], self._whole.locate(wanted, numbers), np.nan)


class PointReader(Reader):
    """Reads rows of one person's joints, (joints, channels) or flat. Unnamed joints must be in a layout."""

    def __init__(self, shape: tuple[int, ...], names: list[str] | None, given: Given) -> None:
        shapes = [points.shape[1:] for points in readings_of(np.empty((1, *shape)))]
        if names is None and given.has_mapping and not given.layout and shapes:
            names = list(map(str, range(shapes[0][0])))
        if names is None and not any(layouts_for(joints, given.layout) for joints, _ in shapes):
            counts = sorted({len(LAYOUTS[name]) for name in ([given.layout] if given.layout else LAYOUTS)})
            raise InputError(
                f"has frames of shape {shape}; send [x, y, z] for each of {', '.join(map(str, counts))} joints, "
                "or name the joints"
            )
        if names is not None and (not shapes or shapes[0][0] != len(names)):
            raise InputError(f"has frames of shape {shape} for {len(names)} named joints; send [x, y, z] for each")
        if names is not None and are_markers(names):
            raise SkeletonError("names markers on the skin; send the centres of the joints")
        self._names, self._layout = names, given.layout

    def take(self, clock: Clock) -> Take:
        readings = readings_of(self.rows)
        if self._names is None:
            found = best_layout(readings, self._layout)
            assert found is not None
            points, take = found[0], take_in_layout(*found, clock)
        else:
            points, roles = readings[0], roles_by_name(self._names)
            take = take_of_points(*split_channels(points), self._names, roles, clock)
        return self._of_rows(take, points)

    def _of_rows(self, take: Take, opening: Array) -> Take:
        """The take, made to read later rows as it read the opening ones. A few frames are too few to decide anew."""
        in_picture = take.space in PICTURES
        shape = opening.shape[1:]
        size = split_channels(opening, take.roles)[0].shape[2] if in_picture else 3

        def pose(wanted: Sequence[int], frames: Array) -> Array:
            points = self.rows[frames].reshape(-1, *shape)
            positions, visibility = without_lost(points[..., :size]), points[..., size] if shape[1] > size else None
            if in_picture:
                positions = np.dstack([positions[..., :2], np.zeros(positions.shape[:2])])
            if take.sides_are_labelled:
                positions[unseen(positions, visibility, take.roles or {}, take.space)] = np.nan
            return positions[:, list(wanted)]

        return replace(take, locate=pose)
