"""The distances between markers, and how much they vary. They don't depend on axes, and survive gaps."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import Array

_FRAMES = 80
_MOST_MARKERS = 360
_LEAST_PRESENCE = 0.25
_APART = 1e3
"""The distance of two markers that are never seen together, in the cloud's widths."""


@dataclass(frozen=True)
class Spans:
    """A cloud of markers. They are in an order such that the first few, however many, are spread all over it."""

    markers: Array
    """Their numbers in the file."""
    unit: float
    """The length, in the file's units, that everything here is measured in."""
    poses: Array
    """(frames, markers, 3) in a few frames, with NaN for gaps."""
    usual: Array
    """(markers, markers), as are the next two: the median distance."""
    stretch: Array
    """Like a standard deviation, but deaf to a few frames in which two markers were mixed up."""
    squares: Array
    """The mean of the squared distance."""
    offsets: Array
    """(markers, markers, 3): the mean of the first less the second."""
    room: Array
    """How far each marker gets from the nearest of those before it."""

    def among(self, chosen: Array, unit: float) -> "Spans":
        """Some of the markers, measured in `unit` times the present unit."""
        pairs = np.ix_(chosen, chosen)
        return Spans(
            self.markers[chosen],
            self.unit * unit,
            self.poses[:, chosen] / unit,
            self.usual[pairs] / unit,
            self.stretch[pairs] / unit,
            self.squares[pairs] / unit**2,
            self.offsets[pairs] / unit,
            self.room[chosen] / unit,
        )

    @cached_property
    def regions(self) -> Array:
        """A number that neighbouring markers share. Regions are about a fifth of a unit across."""
        centres = max(np.sum(self.room > 0.2), 1)
        return np.argmin((self.usual + 2 * self.stretch)[:, :centres], axis=1)

    @cached_property
    def places(self) -> Array:
        """(markers, 3): where each one is, on the whole."""
        return np.asarray(np.nansum(self.poses, axis=0) / np.maximum(np.isfinite(self.poses).sum(axis=0), 1))

    def beside(self, markers: Array, reach: float) -> Array:
        """For each marker: whether it stays within `reach` of one of those, given by their numbers in the file."""
        return np.asarray(((self.usual + 2 * self.stretch)[np.isin(self.markers, markers)] < reach).any(axis=0))

    def dot(self, first: tuple[Array, Array], second: tuple[Array, Array]) -> Array:
        """The mean scalar product of two lines, each from one marker to another, by the law of cosines."""
        (a, b), (c, d), squares = first, second, self.squares
        return (squares[a, d] + squares[b, c] - squares[a, c] - squares[b, d]) / 2


def measure_spans(points: Array, kept: Collection[int]) -> Spans | None:
    """In the cloud's widths, and without markers that are seldom seen. Those `kept` come first."""
    poses = points[:: len(points) // (5 * _FRAMES) + 1]
    poses = poses[np.isfinite(poses[..., 0]).sum(axis=1) > 1]
    poses = poses[:: len(poses) // _FRAMES + 1].astype(float)
    if not len(poses):
        return None
    presence = np.isfinite(poses[..., 0]).mean(axis=0)
    markers = np.flatnonzero(presence >= _LEAST_PRESENCE * presence.max())
    poses = poses[:, markers][np.isfinite(poses[:, markers, 0]).any(axis=1)]
    from_middle = length(poses - np.nanmedian(poses, axis=1, keepdims=True))
    width = 2 * float(np.nanmedian(from_middle))
    if not width > 0:
        return None
    poses = (poses / width).astype(np.float32)
    first = np.flatnonzero(np.isin(markers, [*kept])) if kept else [np.nanargmax(np.fmax.reduce(from_middle))]
    order, room = _furthest_first(poses, [*first])
    poses = poses[:, order]
    rows = [_summarised(poses[:, [marker]] - poses) for marker in range(len(order))]
    usual, stretch, squares, offsets = (np.array(table, np.float32) for table in zip(*rows, strict=True))
    return Spans(markers[order], width, poses, usual, stretch, squares, offsets, room)


def _furthest_first(poses: Array, first: list[int]) -> tuple[list[int], Array]:
    """An order in which each marker is the furthest from those before it, and those distances. Copies drop out."""
    poses = poses[:: len(poses) // 16 + 1]
    room = np.full(poses.shape[1], _APART)
    room[first] = np.inf
    order, rooms = list[int](), []
    while len(order) < _MOST_MARKERS and room.max() > 0:
        latest = int(room.argmax())
        order.append(latest)
        rooms.append(room[latest])
        furthest = np.fmax.reduce(length(poses - poses[:, [latest]]))
        room = np.where(np.isinf(room), room, np.fmin(room, furthest))
        room[latest] = 0
    return order, np.array(rooms)


def _summarised(lines: Array) -> tuple[Array, Array, Array, Array]:
    """One marker's row in each of the four tables, from (frames, markers, 3)."""
    distances = np.sort(length(lines), axis=0)  # NaN goes last
    seen = np.isfinite(distances).sum(axis=0)
    places = np.rint(np.array([[0.06], [0.5], [0.94]]) * np.maximum(seen - 1, 0)).astype(int)
    least, usual, most = np.take_along_axis(distances, places, axis=0)
    together, count = seen >= min(4, len(lines)), np.maximum(seen, 1)
    tables = usual, (most - least) / 3, np.nansum(distances**2, axis=0) / count
    usual, stretch, squares = (np.where(together, table, _APART) for table in tables)
    return usual, stretch, squares, np.nansum(lines, axis=0) / count[:, None]
