"""Following corner points from one picture to another (Kanade-Lucas-Tomasi)."""

import cv2
import numpy as np

from kinescribe.film.boxes import Boxes, Picture

_WINDOW = 5


def follow_points(first: Picture, second: Picture, allowed: Picture | None = None) -> tuple[Boxes, Boxes, int]:
    """Where the reliably followed corners are in each grey picture, and how many corners there were."""
    corners = cv2.goodFeaturesToTrack(first, 120, 0.01, 5, mask=allowed)
    if corners is None:
        return np.zeros((0, 2)), np.zeros((0, 2)), 0
    there, found, _ = cv2.calcOpticalFlowPyrLK(first, second, corners, corners.copy(), winSize=(13, 13), maxLevel=3)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(second, first, there, there.copy(), winSize=(13, 13), maxLevel=3)
    before, after, again = (np.asarray(points, np.float32).reshape(-1, 2) for points in (corners, there, back))
    reliable = np.logical_and(found, returned).ravel() & (abs(again - before).max(1) < 1)
    reliable &= (_patches(first, before) * _patches(second, after)).sum(1) > 0.75
    return before[reliable], after[reliable], len(corners)


def levelled(picture: Picture) -> Picture:
    """Grey, with brightness and contrast taken out, so that points survive a flash or a dimmed lamp."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    mean, spread = (value.item() for value in cv2.meanStdDev(grey))
    gain = 50 / max(spread, 8)
    return np.asarray(cv2.addWeighted(grey, gain, grey, 0, 110 - gain * mean))


def _patches(picture: Picture, points: Boxes) -> Boxes:
    steps = np.arange(-_WINDOW, _WINDOW + 1, dtype=np.float32)
    across, down = (grid.ravel() for grid in np.meshgrid(steps, steps))
    patches = cv2.remap(
        picture, points[:, :1] + across, points[:, 1:] + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    ).astype(np.float32)
    patches -= patches.mean(1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-3)
