"""The first level of tracking (Rohrbach et al. §4.1.2): a multicut over one shot's detections, by their geometry."""

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Boxes, Floats, centres, iou, sizes
from kinescribe.film.tracking.multicut import NEVER, multicut

Indices = NDArray[np.intp]

_LONGEST_GAP = 1.2
_VELOCITY_REACH = 1.0
_PIECE = 4000
"""The most detections solved at once. The pieces of a very long shot are joined again by appearance."""


def link(times: Floats, boxes: Boxes) -> list[Indices]:
    """Which detections make each track. `times` are in seconds and in order; `boxes` have square units."""
    if len(times) > _PIECE and (half := int(np.searchsorted(times, times[len(times) // 2]))):
        return link(times[:half], boxes[:half]) + [half + group for group in link(times[half:], boxes[half:])]
    if not len(times):
        return []
    ends = np.searchsorted(times, times + _LONGEST_GAP, side="right")
    near = [(one, other) for one, end in enumerate(ends) for other in range(one + 1, end)]
    pairs = np.array(near, int).reshape(-1, 2)
    first, second = pairs.T
    gaps = times[second] - times[first]
    # Each box is first carried to the other's time, so that people who cross keep their tracks.
    velocity = _velocities(times, boxes, _plain_chains(times, boxes))
    travel = np.tile((velocity[first] + velocity[second]) / 2 * gaps[:, None], 2)
    weights = _affinity(boxes[first, :4] + travel, boxes[second], gaps)
    return multicut(len(times), pairs, weights)


def _affinity(first: Boxes, second: Boxes, gaps: Floats) -> Floats:
    """The paper's features (Δx, Δy, Δh, IoU) and their squares, as the log odds of one head against two."""
    size = (sizes(first) + sizes(second)) / 2
    across, down = ((centres(second) - centres(first)) / size).T
    growth = (sizes(second)[:, 1] - sizes(first)[:, 1]) / size[:, 1]
    spread = 0.2 + 0.7 * np.minimum(gaps, 0.35)
    odds = 2 + iou(first, second) - (across**2 + down**2) / (2 * spread**2) - growth**2 / (2 * 0.2**2)
    # A head can go anywhere in a second, so a distant pair says little either way.
    return np.where(gaps > 0, np.maximum(odds, -4) * np.exp(-gaps / 0.7), NEVER)


def _plain_chains(times: Floats, boxes: Boxes) -> list[Indices]:
    """Runs of detections in which each has one obvious successor, in the next frame or the one after."""
    frames = np.split(np.arange(len(times)), np.flatnonzero(np.diff(times)) + 1)
    chains: list[list[int]] = []
    for number, frame in enumerate(frames):
        recent = [chain for chain in chains if chain[-1] >= frames[max(number - 2, 0)][0]]
        fresh = set(frame.tolist())
        if recent:
            last = np.array([chain[-1] for chain in recent])
            earlier = np.array([chain[max(len(chain) - 4, 0)] for chain in recent])
            gaps = (times[frame[0]] - times[last])[:, None]
            pace = (boxes[last] - boxes[earlier]) / (times[last] - times[earlier] + 0.05)[:, None]
            apart = abs((boxes[last] + pace * gaps)[:, None] - boxes[frame]) / np.tile(sizes(boxes[frame]), 2)
            cost = np.linalg.norm(apart, axis=2) / 2**0.5
            for row, column in enumerate(cost.argmin(1)):
                rival = min([*np.delete(cost[row], column), *np.delete(cost[:, column], row), np.inf])
                if cost[row, column] < min(0.85 * rival, 0.3 + 8 * min(gaps[row, 0], 0.2)):
                    recent[row].append(int(frame[column]))
                    fresh.remove(frame[column])
        chains += [[index] for index in sorted(fresh)]
    return [np.array(chain) for chain in chains]


def _velocities(times: Floats, boxes: Boxes, pieces: list[Indices]) -> Floats:
    velocity, middles = np.zeros((len(times), 2)), centres(boxes)
    for piece in pieces:
        for index in piece:
            close = piece[abs(times[piece] - times[index]) <= _VELOCITY_REACH]
            offsets = times[close] - times[close].mean()
            velocity[index] = offsets @ middles[close] / (offsets @ offsets + 0.02)
    return velocity
