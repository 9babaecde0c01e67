"""How alike two movements are, whether or not the vocabulary names them."""

import numpy as np

from kinescribe.motion.features import STEPS_PER_SECOND, UPPER_ARMS, bones, step_centres
from kinescribe.motion.geometry import as_seen_by_body, unit
from kinescribe.motion.joints import Array
from kinescribe.motion.model import Model

ROWS_PER_SECOND = 2
_STEPS_PER_ROW = STEPS_PER_SECOND // ROWS_PER_SECOND
_POSE_WIDTH = 33
_POSE_WEIGHT = 0.35
_SIGNATURE_ROWS = 4
_TEMPOS = (1, 0.75, 1.33)


def trace(positions: Array, model: Model) -> Array:
    """(rows, width) in bytes: the encoder's state, which knows actions, beside the pose, which tells the rest apart."""
    pose = unit(bones(as_seen_by_body(positions[step_centres(len(positions))])))
    pose[:, 0, 1] -= 1  # from a plain stand, which then adds nothing
    pose[:, 1 : UPPER_ARMS.start, 0] -= 1
    pose[:, UPPER_ARMS.start :, 1] += 1
    steps = np.column_stack([unit(model.encode(positions).states), _POSE_WEIGHT * pose.reshape(-1, _POSE_WIDTH)])
    starts = np.arange(0, len(steps), _STEPS_PER_ROW)
    rows = np.add.reduceat(steps, starts) / np.diff(starts, append=len(steps))[:, None]
    return np.clip(rows * 200, -127, 127).round().astype(np.int8)


def signatures(rows: Array) -> Array:
    """(seconds, words): the signs of the state over two seconds, as bits, for a quick first sift."""
    starts = np.arange(0, max(len(rows) - _SIGNATURE_ROWS // 2, 1), ROWS_PER_SECOND)
    sums = _sums(rows[:, :-_POSE_WIDTH], starts, np.minimum(starts + _SIGNATURE_ROWS, len(rows)))
    signs = np.pad(sums > 0, ((0, 0), (0, -sums.shape[1] % 64)))
    return np.packbits(signs, axis=1).view(np.uint64)


def best_stretch(example: Array, rows: Array) -> tuple[float, int, int]:
    """The cosine likeness of the rows most like the example, as a whole and third by third, and where they are."""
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
