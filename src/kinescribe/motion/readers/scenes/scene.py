"""A scene of nodes that each translate, rotate and scale, as in glTF and FBX."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from kinescribe.errors import InputError
from kinescribe.models.threads import for_blocks
from kinescribe.motion.kinematics.geometry import dot, length, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import check_joint_count, check_length, check_nesting, check_rate
from kinescribe.motion.kinematics.take import Take, ancestors
from kinescribe.motion.readers import EXPORT_AGAIN
from kinescribe.motion.readers.points.takes import Clock

_FRAMES_AT_ONCE = 4096

Curves = Mapping[tuple[int, str], Callable[..., Array]]
"""(node, "translation", "rotation" or "scale") to a function from frame numbers to its values."""


@dataclass(frozen=True)
class Node:
    name: str
    parent: int
    translation: Sequence[float] = (0, 0, 0)
    rotation: Sequence[float] = (0, 0, 0, 1)
    scale: Sequence[float] = (1, 1, 1)
    matrix: Array | None = None
    """3 by 3, in place of the rotation and the scale."""


def skeleton_nodes(nodes: Sequence[Node], bones: set[int], scenery: set[int]) -> dict[int, Node]:
    """The bones with what is above and below them, parents first and renumbered, by their old numbers."""
    children: dict[int, list[int]] = {}
    for number, node in enumerate(nodes):
        children.setdefault(node.parent, []).append(number)
    order, depths, below = list(children.get(-1, [])), {-1: 0}, set[int]()
    for number in order:
        parent = nodes[number].parent
        depths[number] = depths[parent] + 1
        check_nesting(depths[number])
        if number in bones or (parent in below and number not in scenery):
            below.add(number)
        order += children.get(number, [])
    if len(order) < len(nodes):
        raise InputError(f"has nodes that are their own ancestors; {EXPORT_AGAIN}")
    for number in reversed(order):
        if number in below:
            below.add(nodes[number].parent)
    kept = [number for number in order if number in below]
    check_joint_count(len(kept))
    renumbered = {-1: -1} | {old: new for new, old in enumerate(kept)}
    return {old: replace(nodes[old], parent=renumbered[nodes[old].parent]) for old in kept}


def key_clock(start: float, end: float, own_fps: float, fps: float | None) -> tuple[Clock, Array]:
    """The clip's frames, and their times as the file counts them. A single pose lasts two frames."""
    check_rate(own_fps)
    check_length(max((end - start) * own_fps, 2), own_fps)
    if not abs(start) < 1e9:
        raise InputError(f"has keys at impossible times; {EXPORT_AGAIN}")
    frames = max(round((end - start) * own_fps) + 1, 2)
    return Clock.even(frames, fps or own_fps, round(start * own_fps)), start + np.arange(frames) / own_fps


def between_keys(keys: Array, times: Array) -> tuple[Array, Array, Array]:
    """For each time, the keys before and after it, and how far it is from one to the other."""
    near = slice(max(bisect_left(keys, times.min()) - 1, 0), min(bisect_right(keys, times.max()) + 1, len(keys)))
    places = np.interp(times, keys[near], np.arange(near.start, near.stop))
    before = np.minimum((places + 1e-3).astype(int), len(keys) - 1)  # single precision may fall just short of a key
    return before, np.minimum(before + 1, len(keys) - 1), np.maximum(places - before, 0)[:, None]


def linear(keys: Array, values: Array, times: Array) -> Array:
    """Interpolate between keys. Quaternions take the shorter arc, at an even speed."""
    before, after, share = between_keys(keys, times)
    first, second = values[before].astype(float), values[after].astype(float)
    if values.shape[1] == 3:
        return first + share * (second - first)
    cosine = dot(unit(first), unit(second))[:, None]
    angle = np.maximum(np.arccos(np.minimum(abs(cosine), 1)), 1e-6)
    return (np.sin((1 - share) * angle) * first + np.copysign(np.sin(share * angle), cosine) * second) / np.sin(angle)


def scene_take(nodes: Sequence[Node], curves: Curves, clock: Clock) -> Take:
    return Take(
        [node.name for node in nodes],
        [node.parent for node in nodes],
        clock.times,
        clock.fps,
        partial(_locate, nodes, curves),
        rest=_locate(nodes, {}, range(len(nodes)), np.zeros(1, int))[0],
        orient=partial(_orient, nodes, curves),
        animated=frozenset(node for node, _ in curves),
        frame_numbers=clock.frame_numbers,
    )


def _locate(nodes: Sequence[Node], curves: Curves, wanted: Sequence[int], frames: Array) -> Array:
    above = ancestors([one.parent for one in nodes], wanted)
    positions = np.empty((len(frames), len(wanted), 3))

    def fill(rows: slice) -> None:
        block = frames[rows]
        places: dict[int, Array] = {-1: np.zeros((len(block), 3))}
        axes: dict[int, Array] = {-1: np.eye(3)[None]}
        for number in sorted(above.union(wanted)):
            parent, offset = nodes[number].parent, _value(nodes, curves, block, number, "translation")
            places[number] = places[parent] + dot(axes[parent], offset[:, None])
            if number in above:
                axes[number] = axes[parent] @ _own_axes(nodes, curves, block, number)
        positions[rows] = np.stack([places[number] for number in wanted], axis=1)

    for_blocks(fill, len(frames), _FRAMES_AT_ONCE)
    return positions


def _orient(nodes: Sequence[Node], curves: Curves, joint: int, frames: Array) -> tuple[Array, Array]:
    line = [*sorted(ancestors([one.parent for one in nodes], [joint])), joint]
    at_rest, moving = (
        reduce(np.matmul, (_own_axes(nodes, played, frames, number) for number in line), np.eye(3)[None])
        for played in ({}, curves)
    )
    return at_rest[0], np.broadcast_to(moving, (len(frames), 3, 3))


def _own_axes(nodes: Sequence[Node], curves: Curves, frames: Array, number: int) -> Array:
    matrix, value = nodes[number].matrix, partial(_value, nodes, curves, frames, number)
    return _matrices(value("rotation")) * value("scale")[:, None] if matrix is None else matrix


def _value(nodes: Sequence[Node], curves: Curves, frames: Array, number: int, kind: str) -> Array:
    curve = curves.get((number, kind))
    return curve(frames) if curve else np.array([getattr(nodes[number], kind)], float)


def _matrices(quaternions: Array) -> Array:
    """Rotation matrices, made by hand because importing SciPy's takes longer than describing a take."""
    sizes = length(quaternions)
    x, y, z, w = quaternions.T * np.sqrt(2) / np.where((sizes > 1e-6) & (sizes < 1e6), sizes, np.nan)
    rows = [
        [1 - y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, 1 - x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, 1 - x * x - y * y],
    ]
    return np.ascontiguousarray(np.array(rows).transpose(2, 0, 1))
