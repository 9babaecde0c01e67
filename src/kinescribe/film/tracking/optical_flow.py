"""Following corner points between two frames (Kanade-Lucas-Tomasi), and from them the camera's pan and zoom."""

import cv2
import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Boxes, Floats, Picture, centres, sizes

_DOWN, _ACROSS = np.mgrid[-5:6, -5:6].reshape(2, -1).astype(np.float32)
"""The pixels of the patch around a point."""


Shift = tuple[float, float, float]
"""A point (x, y), in fractions of the picture, goes to (zoom * x + across, zoom * y + down): (zoom, across, down)."""


def follow_points(first: Picture, second: Picture, allowed: Picture | None = None) -> tuple[Floats, Floats, int]:
    """Where the reliably followed corners are in each grey picture, and how many corners there were."""
    corners = cv2.goodFeaturesToTrack(first, 120, 0.01, 5, mask=allowed)
    if corners is None:
        return np.zeros((0, 2)), np.zeros((0, 2)), 0
    before = np.asarray(corners, np.float32).reshape(-1, 2)
    after, found = _followed(first, second, before)
    alike = found & ((_patches(first, before) * _patches(second, after)).sum(1) > 0.75)
    before, after = before[alike], after[alike]
    if len(before):
        again, returned = _followed(second, first, after)
        reliable = returned & (abs(again - before).max(1) < 1)
        before, after = before[reliable], after[reliable]
    return before, after, len(corners)


def _followed(
    first: Picture, second: Picture, points: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    there, found, _ = cv2.calcOpticalFlowPyrLK(first, second, points, points.copy(), winSize=(13, 13), maxLevel=3)
    return np.asarray(there, np.float32), found.ravel() > 0


def normalised_grey(picture: Picture) -> Picture:
    """Grey, with brightness and contrast taken out, so that points survive a flash or a dimmed lamp."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    mean, spread = (value.item() for value in cv2.meanStdDev(grey))
    gain = 50 / max(spread, 8)
    return np.asarray(cv2.addWeighted(grey, gain, grey, 0, 110 - gain * mean))


def _patches(picture: Picture, points: Floats) -> Floats:
    patches = cv2.remap(
        picture, points[:, :1] + _ACROSS, points[:, 1:] + _DOWN, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    ).astype(np.float32)
    patches -= patches.mean(1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-3)


def background_shift(before: Picture, after: Picture, heads: Boxes) -> Shift | None:
    """How the background moved between two grey pictures, or None if too little of it can be followed."""
    shape = np.array(before.shape[::-1])
    background = np.ones_like(before)
    for head in heads[:, :4] * np.tile(shape, 2):
        (middle, _), (width, _) = centres(head), sizes(head)
        background[max(int(head[1]) - 2, 0) :, max(int(middle - 1.3 * width), 0) : int(middle + 1.3 * width)] = 0
    start, end, corners = follow_points(before, after, background)
    if len(start) < 8:
        return None
    matrix, agreeing = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.7)
    if matrix is None or agreeing.sum() < max(8, 0.35 * corners):
        return None
    start, end = start[agreeing.ravel() > 0] / shape, end[agreeing.ravel() > 0] / shape
    zoom = float(np.hypot(*matrix[0, :2]))
    across, down = (end - zoom * start).mean(0).tolist()
    return round(zoom, 5), round(across, 5), round(down, 5)
