"""The gist of a move: one short vector, trained to be alike for moves of one kind, on any rig and at any speed.

A small network reads the bundled encoder's states beside its inputs, and is pooled over the move and its thirds.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from kinescribe.motion.kinematics.features import STRIDE, features_with_head
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.kinematics.loops import LONGEST_CYCLE, played_round
from kinescribe.motion.model.bundled import GIST
from kinescribe.motion.model.files import load_model

ONE_MOVE = 7.0
"""Seconds. A clip that is no longer is taken whole."""


def steps_of(positions: Array, loops: bool = False) -> Array:
    """The network's input, a row for each step. A short loop is seen as it plays."""
    steps = -(-len(positions) // STRIDE)
    first = FPS // STRIDE if loops and len(positions) <= LONGEST_CYCLE else 0
    played = played_round(positions, FPS) if first else positions
    return np.hstack([load_model().states(played), features_with_head(played)])[first : first + steps]


def pools(steps: int) -> Array:
    """(4, steps): the weights that average the whole move, and each third."""
    places = (np.arange(steps) + 0.5) / steps
    weights = np.vstack([np.ones(steps), np.exp(-(((places - np.array([[1], [3], [5]]) / 6) / 0.2) ** 2))])
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def gists_of(steps: Array, spans: Sequence[tuple[float, float]]) -> Array:
    """A row of bytes for each span of seconds."""
    own, pooled = _weights(GIST), []
    for start, end in spans:
        first = min(int(start * FPS / STRIDE), len(steps) - 1)
        hidden = np.maximum(
            steps[first : max(round(end * FPS / STRIDE), first + 1)] @ own["each"][:-1] + own["each"][-1], 0
        )
        pooled.append(np.concatenate([(pools(len(hidden)) @ hidden).ravel(), hidden.max(0)]))
    hidden = np.maximum(np.array(pooled) @ own["whole"][:-1] + own["whole"][-1], 0)
    return in_bytes(hidden @ own["out"][:-1] + own["out"][-1])


def in_bytes(vectors: Array) -> Array:
    return (unit(np.nan_to_num(vectors)) * 254).round().clip(-127, 127).astype(np.int8)


@cache
def _weights(path: Path) -> dict[str, Array]:
    """Each layer's last row is its bias."""
    with np.load(path) as stored:
        return {name: stored[name].astype(np.float32) for name in ("each", "whole", "out")}
