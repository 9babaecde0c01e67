"""How alike two movements are, whether or not the vocabulary names them."""

import numpy as np

from kinescribe.motion.kinematics.features import STEPS_PER_SECOND, UPPER_ARMS, bones, step_centres
from kinescribe.motion.kinematics.geometry import as_seen_by_body, heading, middle, per_second, smoothed, turned, unit
from kinescribe.motion.kinematics.joints import HIPS, Array
from kinescribe.motion.model.networks import AnyModel

ROWS_PER_SECOND = 2
_STEPS_PER_ROW = STEPS_PER_SECOND // ROWS_PER_SECOND
_POSE_WIDTH, _TRAVEL_WIDTH = 33, 3
_SCALE = 150
_SIGNATURE_ROWS = 4
_TEMPOS = (1, 0.75, 1.33)


def trace(positions: Array, model: AnyModel) -> Array:
    """A take's embedding, (rows, width) in bytes: the encoder's state, then the pose and the travel."""
    pose = unit(bones(as_seen_by_body(positions)))
    pose[:, 0, 1] -= 1  # from a plain stand, which then adds nothing
    pose[:, 1 : UPPER_ARMS.start, 0] -= 1
    pose[:, UPPER_ARMS.start :, 1] += 1
    facing = heading(positions)
    travel = np.column_stack([turned(per_second(middle(positions, HIPS)), -facing)[:, ::2], per_second(facing)])
    measured = np.column_stack([0.25 * pose.reshape(len(pose), -1), 0.8 * np.tanh(smoothed(travel, 0.4))])
    steps = np.column_stack([unit(model.states(positions)), measured[step_centres(len(positions))]])
    starts = np.arange(0, len(steps), _STEPS_PER_ROW)
    rows = np.add.reduceat(steps, starts) / np.diff(starts, append=len(steps))[:, None]
    return np.clip(rows * _SCALE, -127, 127).round().astype(np.int8)


def signatures(rows: Array) -> Array:
    """A hash of each second for a quick first search: bits of the state and the travel over two seconds."""
    starts = np.arange(0, max(len(rows) - _SIGNATURE_ROWS // 2, 1), ROWS_PER_SECOND)
    stops = np.minimum(starts + _SIGNATURE_ROWS, len(rows))
    means = _sums(rows, starts, stops) / (stops - starts)[:, None] / _SCALE
    travel = np.repeat(means[:, -_TRAVEL_WIDTH:], 10, axis=1) > np.tile(np.linspace(-0.65, 0.65, 10), _TRAVEL_WIDTH)
    signs = np.column_stack([means[:, : -_POSE_WIDTH - _TRAVEL_WIDTH] > 0, travel, travel])
    signs = np.pad(signs, ((0, 0), (0, -signs.shape[1] % 64)))
    return np.packbits(signs, axis=1).view(np.uint64)


def best_stretch(example: Array, rows: Array) -> tuple[float, int, int]:
    """The rows most like the example, whole and third by third: their cosine, their first row and their stop."""
    best = (-1.0, 0, len(rows))
    wanted = _whole_and_thirds(example, np.zeros(1, int), len(example))
    for size in {min(max(round(len(example) * tempo), 1), len(rows)) for tempo in _TEMPOS}:
        cosines = (_whole_and_thirds(rows, np.arange(len(rows) - size + 1), size) * wanted).sum(axis=2)
        scores = np.average(cosines, axis=0, weights=[3, 1, 1, 1])
        best = max(best, (float(scores.max()), int(scores.argmax()), int(scores.argmax()) + size))
    return best


def _whole_and_thirds(rows: Array, starts: Array, size: int) -> Array:
    parts = np.array([(0, size), *((third * size // 3, -(-(third + 1) * size // 3)) for third in range(3))])
    return unit(_sums(rows, starts + parts[:, :1], starts + parts[:, 1:]).astype(float))


def _sums(rows: Array, starts: Array, stops: Array) -> Array:
    totals = np.pad(rows.cumsum(axis=0, dtype=np.int32), ((1, 0), (0, 0)))
    return totals[stops] - totals[starts]
