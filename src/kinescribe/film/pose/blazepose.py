"""BlazePose (Bazarevsky et al. 2020), whose two networks the build bundles. Places are in a picture's pixels.

The detector proposes regions that hold a body. The landmark network finds the joints of one body in a region, and says
where the region should lie next.
"""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit

from kinescribe.film.media.boxes import Boxes, Floats, Picture
from kinescribe.film.networks.litert import Interpreter, open_network, run_network
from kinescribe.motion.kinematics.joints import HIPS, SHOULDERS

LANDMARKS, DETECTOR = (Path(__file__).with_name(f"{name}.tflite") for name in ("landmarks", "detector"))
_CANONICAL = [11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28, 0]
"""The landmarks that are the canonical body's joints. The nose stands for the head."""
_EARS, _REGION = [7, 8], [33, 34]
_SIDE, _DETECTOR_SIDE, _HEAT_SIDE = 256, 224, 64
_MARGIN = 1.25
_DARK = 150  # grey levels
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) / cells, each, axis=0)
        for cells, each in ((28, 2), (14, 2), (7, 6))
    ]
)


class Region(NamedTuple):
    """A square around a body, turned so that the body is upright in it."""

    hips: Floats
    upward: Floats
    """From the hips to the circle that holds the whole body."""

    @property
    def radius(self) -> float:
        return float(np.hypot(*self.upward))


class Pose(NamedTuple):
    joints: Floats
    """(JOINTS, 3): x, y and the chance that the joint can be seen."""
    head: Floats
    """The middle of the head."""
    presence: float
    """The chance that the region holds a body."""
    region: Region

    @property
    def trunk(self) -> Floats:
        """The head, and the middle of the shoulders and of the hips. They stay put when the sides are confused."""
        return np.array([self.head, *(self.joints[pair, :2].mean(axis=0) for pair in (SHOULDERS, HIPS))])


def is_bundled() -> bool:
    return LANDMARKS.is_file() and DETECTOR.is_file()


class BlazePose:
    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(LANDMARKS.read_bytes() + DETECTOR.read_bytes()).hexdigest()

    def pose_in(self, picture: Picture, region: Region) -> Pose:
        x, y = region.upward * 2 * _MARGIN / _SIDE
        axes = np.array([[-y, x], [-x, -y]])
        origin = region.hips - _SIDE / 2 * axes.sum(axis=0)
        square = _warped(picture, axes, origin, _SIDE, cv2.BORDER_REPLICATE)
        marks, presence, _, heat, _ = run_network(self._landmarks, square / 255)
        marks = marks.reshape(-1, 5)
        points = _refined(marks[:, :2], heat) @ axes + origin
        hips, top = points[_REGION]
        joints = np.column_stack([points[_CANONICAL], expit(marks[_CANONICAL, 3])])
        head = (points[_EARS].sum(axis=0) + points[0]) / 3
        return Pose(joints, head, presence.item(), Region(hips, top - hips))

    def regions_in(self, picture: Picture, box: Boxes, least: float) -> list[tuple[Floats, Region]]:
        """The middle of each face in the box, and its body's region, the surest first."""
        side = float((box[2:] - box[:2]).max())
        origin = (box[:2] + box[2:] - side) / 2
        square = _warped(picture, np.eye(2) * side / _DETECTOR_SIDE, origin, _DETECTOR_SIDE, cv2.BORDER_CONSTANT)
        offsets, scores = run_network(self._detector, square / 127.5 - 1)
        scores = expit(scores.ravel())
        left, found = np.flatnonzero(scores > least), []
        points = (offsets.reshape(-1, 6, 2) / _DETECTOR_SIDE + _ANCHORS[:, None]) * side + origin
        while len(left):
            best = left[scores[left].argmax()]
            is_near = abs(points[left, 0] - points[best, 0]).max(axis=1) <= abs(offsets[best, 2]) * side / _SIDE / 2
            face, _, hips, top, *_ = np.average(points[left[is_near]], 0, scores[left[is_near]])
            found.append((face, Region(hips, top - hips)))
            left = left[~is_near]
        return found

    @cached_property
    def _landmarks(self) -> Interpreter:
        return open_network(LANDMARKS)

    @cached_property
    def _detector(self) -> Interpreter:
        return open_network(DETECTOR)


def _warped(picture: Picture, axes: Floats, origin: Floats, side: int, border: int) -> Floats:
    """The square whose point (u, v) is the picture's (u, v) @ axes + origin."""
    while np.hypot(*axes[0]) > 2 and min(picture.shape[:2]) > 1:  # or fine detail would alias
        picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        axes, origin = axes / 2, origin / 2
    matrix = np.column_stack([axes.T, origin + axes.sum(axis=0) / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return _brightened(cv2.warpAffine(picture, matrix, (side, side), flags=flags, borderMode=border).astype(np.float32))


def _brightened(square: Floats) -> Floats:
    """A dark region with its contrast stretched, since the networks learnt in good light."""
    darkest, lightest = np.percentile(square[::8, ::8], [1, 99]).tolist()
    return square if lightest > _DARK else ((square - darkest) * (200 / max(lightest - darkest, 50)) + 10).clip(0, 255)


def _refined(points: Floats, heat: Floats) -> Floats:
    """Each landmark moved to the middle of its heat map's nearby peak, where there is one."""
    cells = (points * _HEAT_SIDE / _SIDE).astype(int)[:, None] + np.mgrid[-3:4, -3:4].reshape(2, -1).T
    inside = ((cells >= 0) & (cells < _HEAT_SIDE)).all(axis=2)
    across, down = np.moveaxis(cells.clip(0, _HEAT_SIDE - 1), 2, 0)
    weights = expit(heat[down, across, np.arange(len(points))[:, None]]) * inside
    peaks = (cells * weights[..., None]).sum(axis=1) / (weights.sum(axis=1, keepdims=True) + 1e-9)
    return np.where(weights.max(axis=1, keepdims=True) >= 0.5, peaks * _SIDE / _HEAT_SIDE, points)
