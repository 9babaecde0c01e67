"""A body and its floor as lines in a picture, seen from a little above and without perspective."""

from dataclasses import dataclass

import numpy as np
from matplotlib.lines import Line2D

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.geometry import across, middle
from kinescribe.motion.kinematics.joints import ANKLES, ELBOWS, HEAD, HIPS, KNEES, SHOULDERS, WRISTS, Array
from kinescribe.plots.style import BLUE, INK, VERMILION

_ELEVATION = np.radians(14)
_TURNS = np.radians([30, 45, 65, -30, -45, -65])
_HEAD_RADIUS, _TILE = 0.11, 0.5
_CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 25)).view(float).reshape(-1, 2)


@dataclass(frozen=True)
class Camera:
    azimuth: float
    """The camera's angle about Y, from +Z."""

    @classmethod
    def facing(cls, poses: Array, weights: Array) -> "Camera":
        """A camera in front and to one side, from which the most heavily weighted poses look widest."""
        leftward = across(poses, HIPS) + across(poses, SHOULDERS)
        x, _, z = np.average(leftward, axis=0, weights=weights)
        cameras = [cls(float(np.arctan2(-z, x) + turn)) for turn in _TURNS]
        each = np.repeat(weights, poses.shape[1])
        return max(cameras, key=lambda camera: float(np.cov(camera.seen(poses)[..., 0].ravel(), aweights=each, ddof=0)))

    def seen(self, points: Array) -> Array:
        """The points as (across, up, towards the camera). It is a rotation, so left stays left."""
        sine, cosine = np.sin(self.azimuth), np.cos(self.azimuth)
        rightward = np.array([cosine, 0, -sine])
        towards = np.array([sine * np.cos(_ELEVATION), np.sin(_ELEVATION), cosine * np.cos(_ELEVATION)])
        return points @ np.stack([rightward, np.cross(towards, rightward), towards], axis=1)


def bones(pose: Array, body: Body, camera: Camera) -> list[tuple[Array, str]]:
    """Lines and their colours, the furthest first. A half that wasn't tracked is left out."""
    joints = camera.seen(pose)
    pelvis, neck = (middle(joints[None], pair)[0] for pair in (HIPS, SHOULDERS))
    limbs = [(neck, SHOULDERS, ELBOWS, WRISTS)] * (body.seen != "lower")
    limbs += [(pelvis, HIPS, KNEES, ANKLES)] * (body.seen != "upper")
    lines = [
        (np.array([root, *(joints[pair][side] for pair in pairs)]), colour)
        for root, *pairs in limbs
        for side, colour in enumerate((BLUE, VERMILION))
    ]
    if body.seen != "lower":
        rise = joints[HEAD] - neck
        reach = max(float(np.linalg.norm(rise)), 1e-6)
        centre = neck + rise * max(reach, 2.4 * _HEAD_RADIUS) / reach
        chin = centre - rise * _HEAD_RADIUS / max(float(np.linalg.norm(rise[:2])), reach / 2)
        head = np.column_stack([centre[:2] + _HEAD_RADIUS * _CIRCLE, np.full(len(_CIRCLE), centre[2])])
        lines += [(np.array([pelvis, neck, chin]), INK), (head, INK)]
    return [(line[:, :2], colour) for line, colour in sorted(lines, key=lambda one: one[0][:, 2].mean())]


def floor_lines(path: Array, level: float, reach: float, camera: Camera) -> tuple[Array, Array]:
    """The sides of the floor's tiles near a path of the hips, and how strongly to draw each."""
    low, high = (path[:, ::2].min(axis=0) - reach) // _TILE, (path[:, ::2].max(axis=0) + reach) // _TILE
    # Only tiles near the path are listed, since a damaged capture can span kilometres.
    near = np.mgrid[-reach : reach + _TILE : _TILE / 2, -reach : reach + _TILE : _TILE / 2].reshape(2, -1).T
    corners = np.unique(((path[:, None, ::2] + near) // _TILE).clip(low, high).reshape(-1, 2), axis=0) * _TILE
    sides = np.concatenate([np.stack([corners, corners + along], axis=1) for along in np.eye(2) * _TILE])
    distances = np.linalg.norm(sides.mean(axis=1)[:, None] - path[:, ::2], axis=2).min(axis=1)
    strengths = (2.5 * (1 - distances / reach)).clip(0, 1)
    return camera.seen(np.insert(sides, 1, level, axis=2))[strengths > 0, :, :2], strengths[strengths > 0]


def sides_key() -> tuple[list[Line2D], list[str]]:
    return [Line2D([], [], color=colour, linewidth=2) for colour in (BLUE, VERMILION)], ["Left", "Right"]
