"""Forward kinematics for formats that store joint angles."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.take import Take, ancestors
from kinescribe.motion.readers.skeletons.rows import Rows

_FRAMES_AT_ONCE = 4096  # keeps the working set in the processor's cache


@dataclass
class Joint:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    translations: list[tuple[int, int]] = field(default_factory=list)
    """(axis, column) of each channel that adds to the offset."""
    rotations: list[tuple[int, int]] = field(default_factory=list)
    """(axis, column) of each channel in degrees, outermost first."""
    axes: Array | None = None
    """The frame in which the rotations act, where it isn't the parent's."""


def skeleton_take(joints: Sequence[Joint], channels: Array | Rows, times: Array, fps: float) -> Take:
    names, parents = [joint.name for joint in joints], [joint.parent for joint in joints]
    posing = partial(locate, joints, channels), _rest_positions(joints), partial(_orient, joints, channels)
    return Take(names, parents, times, fps, *posing)


def _rest_positions(joints: Sequence[Joint]) -> Array:
    positions = np.zeros((len(joints), 3))
    for number, joint in enumerate(joints):
        positions[number] = joint.offset + (positions[joint.parent] if joint.parent >= 0 else 0)
    return positions


def locate(joints: Sequence[Joint], channels: Array | Rows, wanted: Sequence[int], frames: Array) -> Array:
    """World positions, (frames, wanted, 3), posing only the wanted joints and their ancestors."""
    above = ancestors([one.parent for one in joints], wanted)
    positions = np.empty((len(frames), len(wanted), 3), order="F")

    def fill(block: slice) -> None:
        with np.errstate(invalid="ignore", over="ignore"):  # lost samples are NaN, and are dealt with later
            posed = _pose(joints, channels[frames[block]].T, above, wanted)
        for place, number in enumerate(wanted):
            positions[block, place] = posed[number].T

    for_blocks(fill, len(frames), _FRAMES_AT_ONCE)
    return positions


def _orient(joints: Sequence[Joint], channels: Array | Rows, joint: int, frames: Array) -> tuple[Array, Array]:
    line = [*sorted(ancestors([one.parent for one in joints], [joint])), joint]
    matrices = np.empty((len(frames), 3, 3), np.float32, order="F")

    def fill(block: slice) -> None:
        columns = channels[frames[block]].T
        axes = _world_axes(columns.shape[1])
        with np.errstate(invalid="ignore", over="ignore"):
            for number in line:
                axes = rotated(axes, joints[number], columns)
        matrices[block] = np.array(axes).T

    for_blocks(fill, len(frames), _FRAMES_AT_ONCE)
    return np.eye(3), matrices


def _world_axes(frames: int) -> list[Array]:
    return [np.repeat(axis[:, None], frames, axis=1) for axis in np.eye(3, dtype=np.float32)]


def _pose(joints: Sequence[Joint], columns: Array, above: set[int], wanted: Sequence[int]) -> dict[int, Array]:
    """Each joint's position. An orientation is kept as three axes, so that a rotation mixes just two of them."""
    count = columns.shape[1]
    positions = {-1: np.zeros((3, count))}
    orientations = {-1: _world_axes(count)}
    for number in sorted(above.union(wanted)):
        joint = joints[number]
        axes = orientations[joint.parent]
        position = positions[joint.parent] + _combined(axes, joint.offset)
        for axis, column in joint.translations:
            position += axes[axis] * columns[column]
        positions[number] = position
        if number in above:
            orientations[number] = rotated(axes, joint, columns)
    return positions


def _combined(axes: list[Array], weights: Array) -> Array:
    x, y, z = weights.astype(np.float32)
    return axes[0] * x + axes[1] * y + axes[2] * z


def rotated(parent_axes: list[Array], joint: Joint, columns: Array) -> list[Array]:
    """The joint's three axes, each (3, frames), from its parent's and the channels (width, frames)."""
    axes = list(parent_axes) if joint.axes is None else [_combined(parent_axes, row) for row in joint.axes.T]
    for axis, column in joint.rotations:
        angle = np.radians(columns[column])
        cos, sin = np.cos(angle), np.sin(angle)
        first, second = (axis + 1) % 3, (axis + 2) % 3
        axes[first], axes[second] = (
            axes[first] * cos + axes[second] * sin,
            axes[second] * cos - axes[first] * sin,
        )
    return axes if joint.axes is None else [_combined(axes, row) for row in joint.axes]
