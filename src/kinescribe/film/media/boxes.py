"""The array types of the film code, arithmetic on boxes, and cutting boxes out of pictures."""

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""Height by width by RGB."""
Floats = NDArray[np.floating]
Boxes = Floats
"""Rows of (left, top, right, bottom). A detector's rows end with a score."""


def sizes(boxes: Boxes) -> Floats:
    return boxes[..., 2:4] - boxes[..., :2]


def centres(boxes: Boxes) -> Floats:
    return (boxes[..., 2:4] + boxes[..., :2]) / 2


def areas(boxes: Boxes) -> Floats:
    return sizes(boxes).prod(-1)


def shared_area(first: Boxes, second: Boxes) -> Floats:
    sides = np.minimum(first[..., 2:4], second[..., 2:4]) - np.maximum(first[..., :2], second[..., :2])
    return sides.clip(0).prod(-1)


def iou(first: Boxes, second: Boxes) -> Floats:
    """Intersection over union; the two broadcast against each other."""
    shared = shared_area(first, second)
    return shared / np.maximum(areas(first) + areas(second) - shared, 1e-12)


def resized(picture: Picture, width: int, height: int) -> Picture:
    method = cv2.INTER_AREA if width < picture.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(picture, (max(width, 1), max(height, 1)), interpolation=method))


def at_most(picture: Picture, pixels: float) -> Picture:
    """The picture, scaled down if it has more pixels than that."""
    height, width = picture.shape[:2]
    scale = (pixels / (height * width)) ** 0.5
    return picture if scale >= 1 else resized(picture, round(width * scale), round(height * scale))


def cut_out(picture: Picture, box: Boxes, width: int, height: int) -> Picture:
    """What `box` covers, at the given size, and black where it reaches past the picture."""
    left, top, right, bottom = np.round(box[:4]).astype(int)
    region = np.zeros((max(bottom - top, 1), max(right - left, 1), 3), np.uint8)
    inside = picture[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    down, across = max(-top, 0), max(-left, 0)
    region[down : down + inside.shape[0], across : across + inside.shape[1]] = inside
    return resized(region, width, height)
