"""Where to look for a body that isn't being followed yet: under a head, where the detector points, or what moves."""

from collections.abc import Iterator

import cv2
import numpy as np

from kinescribe.film.media.boxes import Boxes, Picture, centres, resized, sizes
from kinescribe.film.pose.blazepose import BlazePose, Region

_HIPS, _RADIUS = 3.0, 3.9
"""In head heights: from the middle of the head down to the hips, and a region's radius."""
_MOVED = 14  # grey levels
_SMALLEST_MOVER = 0.12  # of the picture's height


def under_head(network: BlazePose, picture: Picture, head: Boxes) -> Iterator[Region]:
    """The detector knows which way a body lies from its face. Without a face, it is taken to stand, or else to lie."""
    middle, size = centres(head), float(sizes(head).max())
    around = np.tile(middle, 2) + size * np.array([-4.5, -3, 4.5, 6])
    for face, region in network.regions_in(picture, around, 0.3):
        if abs(face - middle).max() < 0.7 * size:
            yield region
            break
    for way in ((0, 1), (1, 0), (-1, 0)):
        hips = middle + _HIPS * size * np.array(way)
        if way[1] or 0 < hips[0] < picture.shape[1]:
            yield Region(hips, -_RADIUS * size * np.array(way))


def anywhere(network: BlazePose, picture: Picture, earlier: Picture) -> Iterator[Region]:
    """For a body whose head wasn't found, since it is small, blurred, turned away or upside down."""
    whole = np.array([0, 0, *picture.shape[1::-1]], float)
    yield from (region for _, region in network.regions_in(picture, whole, 0.5)[:2])
    if (box := _largest_mover(picture, earlier)) is not None:
        width, height = sizes(box)
        ways = [(0, -1)] if width < 1.3 * height else [(0, -1), (-1, 0), (1, 0)]
        yield from (Region(centres(box), 0.55 * max(width, height) * np.array(way)) for way in ways)


def _largest_mover(picture: Picture, earlier: Picture) -> Boxes | None:
    """The box of the largest patch that differs between two pictures. None if that is tiny, or the camera moved."""
    scale = 96 / min(picture.shape[:2])
    width, height = (round(side * scale) for side in picture.shape[1::-1])
    changed = cv2.absdiff(resized(picture, width, height), resized(earlier, width, height)).max(axis=2) > _MOVED
    patches = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((11, 7), np.uint8))
    measures = cv2.connectedComponentsWithStats(patches)[2][1:]
    if not len(measures) or changed.mean() > 0.35:
        return None
    left, top, across, down, _ = measures[measures[:, 4].argmax()]
    return (
        np.array([left, top, left + across, top + down]) / scale if max(across, down) > _SMALLEST_MOVER * 96 else None
    )
