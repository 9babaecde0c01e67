"""Which parts of which frames to show the model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.film.media.boxes import Floats, areas, centres, sizes
from kinescribe.film.tracking.tracks import HeadTrack


class View(NamedTuple):
    time: float
    box: tuple[float, ...]


def person_views(part: HeadTrack, others: Sequence[HeadTrack], aspect: float) -> list[View]:
    """Two frames, one framed closely and one loosely, with neighbours cut away so that nothing of theirs is told."""
    views = []
    for (time, head), reach in zip(part.clearest(2), (1.5, 2.2), strict=True):
        (middle, _), height = centres(head), max(sizes(head)[1], sizes(head)[0] * aspect)
        left, right = middle - reach * height / aspect, middle + reach * height / aspect
        for other in (track.box_near(time) for track in others):
            if other is not None and areas(other) > 0.12 * areas(head):
                if centres(other)[0] > head[2]:
                    right = min(right, max(other[0] - 0.3 * sizes(other)[0], head[2] + 0.2 * sizes(head)[0]))
                elif centres(other)[0] < head[0]:
                    left = max(left, min(other[2] + 0.3 * sizes(other)[0], head[0] - 0.2 * sizes(head)[0]))
        # The model sees every view as a square, so a thin one would squash the person flat.
        top = max(head[1] - 0.3 * reach * height, 0)
        bottom = max(min(head[3] + 3 * reach * height, top + 1.5 * (right - left) * aspect), head[3])
        box = np.clip([left, top, right, bottom], 0, 1)
        views.append(View(time, tuple(box.round(3).tolist())))
    return views


def scene_views(times: Floats) -> list[View]:
    return [
        View(float(times[len(times) // 4]), (0, 0, 1, 1)),
        View(float(times[len(times) * 3 // 4]), (0.08, 0.04, 0.92, 0.96)),
    ]


def body_shown(part: HeadTrack) -> float:
    """How many head heights of the picture lie below the chin."""
    return round(float(np.median((1 - part.boxes[:, 3]) / sizes(part.boxes)[:, 1])), 1)
