"""Estimate a body in space from its joints in a picture, with a small network."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from kinescribe.models.runtime import Session, open_graph, run_in_blocks
from kinescribe.motion.kinematics.geometry import across, length, middle, per_second, smoothed
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, FPS, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, Array

BUNDLED = Path(__file__).with_name("depth-1.onnx")
INPUTS, OUTPUTS = 53, 39
_FRAMES_AT_ONCE, _CONTEXT_FRAMES = 9000, 40


def picture_features(points: Array, square_pixels: bool) -> Array:
    """(frames, INPUTS) from the limb joints (frames, 12, 2) at FPS, with Y up. Legs that aren't seen are NaN."""
    has_legs = not np.isnan(points[0, KNEES]).any()
    chain = (SHOULDERS, HIPS, KNEES, ANKLES) if has_legs else (SHOULDERS, ELBOWS, WRISTS)
    bones = np.sum([length(points[:, top] - points[:, end]).mean(axis=1) for top, end in pairwise(chain)], axis=0)
    size = smoothed(bones / 1.5 if has_legs else bones + length(across(points, SHOULDERS)), 0.25 if has_legs else 1)
    size = np.maximum(size, 1e-9)[:, None]
    origin = middle(points, SHOULDERS)
    pose = np.nan_to_num(points - origin[:, None]).reshape(len(points), -1) / size
    if not has_legs:
        pose[:, 2 * HIPS.start :] = 0
    rates = [per_second(pose), per_second(origin) / size, per_second(np.log(size))]
    flags = np.broadcast_to([has_legs, square_pixels], (len(points), 2))
    return np.concatenate([2 * pose, *map(np.arcsinh, rates), flags], axis=1).astype(np.float32)


def lifted(points: Array, square_pixels: bool) -> Array:
    """The limb joints (frames, 12, 3), in legs. The path over the floor is only a guess."""
    (outputs,) = run_in_blocks(_run, picture_features(points, square_pixels), _FRAMES_AT_ONCE, _CONTEXT_FRAMES)
    pose, velocity = outputs[:, :-3].reshape(-1, HEAD, 3), outputs[:, -3:]
    return smoothed(pose, 0.03) + np.cumsum(velocity, axis=0)[:, None] / FPS


def _run(window: Array) -> list[Array]:
    return [_network().run(None, {"points": window[None]})[0][0]]


@cache
def _network() -> Session:
    return open_graph(BUNDLED)
