"""How the background moves between two frames, so that a pan or a zoom isn't taken for a person's movement."""

import cv2
import numpy as np

from kinescribe.film.boxes import Boxes, Picture, centres, sizes
from kinescribe.film.points import follow_points

Shift = tuple[float, float, float]
"""A point (x, y), in fractions of the picture, goes to (zoom * x + across, zoom * y + down): (zoom, across, down)."""


def background_shift(before: Picture, after: Picture, heads: Boxes) -> Shift | None:
    """None when too little of the background can be followed. The pictures are grey."""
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
