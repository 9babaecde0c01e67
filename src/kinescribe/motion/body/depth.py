"""Estimate a body in space from its joints in a picture, with a small network."""

from functools import cache
from pathlib import Path

import numpy as np

from kinescribe.models.runtime import Session, open_graph, run_in_blocks
from kinescribe.motion.kinematics.geometry import length, middle, per_second, smoothed
from kinescribe.motion.kinematics.joints import FPS, HEAD, SHOULDERS, Array

BUNDLED = Path(__file__).with_name("depth-2.onnx")
INPUTS, OUTPUTS = 95, 39
_FRAMES_AT_ONCE, _CONTEXT_FRAMES = 9000, 40
_TOPS, _ENDS = np.array([[0, 1, 2, 3, 6, 7, 8, 9, 0, 1, 1, 7, 0], [2, 3, 4, 5, 8, 9, 10, 11, 6, 7, 0, 6, HEAD]])
_LENGTHS = np.array([0.35, 0.35, 0.31, 0.31, 0.5, 0.5, 0.5, 0.5, 0.65, 0.65, 0.3, 0.17, 0.3])
"""How long those bones usually look, in legs."""


def picture_features(points: Array, square_pixels: bool) -> Array:
    """(frames, INPUTS) from the joints (frames, JOINTS, 2) at FPS, with Y up. Any but the shoulders may be NaN."""
    bones, origin = points[:, _ENDS] - points[:, _TOPS], middle(points, SHOULDERS)
    size = apparent_leg(points)[:, None]
    pose = (points - origin[:, None]).reshape(len(points), -1) / size
    directions = (bones / (length(bones) + 0.08 * size)[..., None]).reshape(len(points), -1)
    rates = np.arcsinh(np.hstack([per_second(pose), per_second(origin) / size, 3 * per_second(np.log(size))]))
    flags = [np.isnan(points[..., 0]), np.full((len(points), 1), square_pixels)]
    return np.nan_to_num(np.hstack([2 * pose, directions, rates, *flags])).astype(np.float32)


def apparent_leg(points: Array) -> Array:
    """In each frame, how long a leg would look at the body's distance."""
    seen = length(points[:, _ENDS] - points[:, _TOPS])
    sums = smoothed(np.column_stack([np.nansum(seen, axis=1), np.isfinite(seen) @ _LENGTHS]), 0.7)
    return np.maximum(sums[:, 0] / sums[:, 1], 1e-9)


def lifted(points: Array, square_pixels: bool) -> Array:
    """The limb joints (frames, 12, 3), in legs, with Z towards the camera. The path over the floor is only a guess."""
    (outputs,) = run_in_blocks(_run, picture_features(points, square_pixels), _FRAMES_AT_ONCE, _CONTEXT_FRAMES)
    return posed(outputs)


def posed(outputs: Array) -> Array:
    """The joints, from the network's outputs."""
    pose, velocity = outputs[:, :-3].reshape(-1, HEAD, 3), outputs[:, -3:]
    return smoothed(pose, 0.03) + np.cumsum(velocity, axis=0)[:, None] / FPS


def _run(window: Array) -> list[Array]:
    return [_network().run(None, {"points": window[None]})[0][0]]


@cache
def _network() -> Session:
    return open_graph(BUNDLED)
