"""Which parts of which stills to show the models, and their embeddings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.media.boxes import Boxes, Floats, Picture, centres, sizes
from kinescribe.film.networks.matcher import Matcher, unit
from kinescribe.film.pose.poses import seen_joints

WHOLE = (0.0, 0.0, 1.0, 1.0)
_MOST_MOMENTS, _APART = 3, 1.2  # seconds
_BAR = 20  # grey levels


class View(NamedTuple):
    time: float
    box: tuple[float, ...] = WHOLE


def moments(times: Sequence[float], most: int = _MOST_MOMENTS) -> list[float]:
    """A few of the times, each in the middle of its share of them."""
    count = min(int((times[-1] - times[0]) / _APART) + 1 + (len(times) > 3), most) if times else 0
    return [times[int((place + 0.5) * len(times) / count)] for place in range(count)]


def body_view(analysis: Analysis, track: int, time: float, head: Boxes) -> View:
    """A person, with room for what they hold. Without a pose, the body is taken to be under the head."""
    scale = np.array([analysis.film.aspect, 1])
    middle, size = centres(head) * scale, float((sizes(head) * scale).max())
    corners = middle + size * np.array([[-1.4, -0.8], [1.4, 3.4]])
    if (poses := analysis.poses.get(track)) is not None and len(near := poses[abs(poses["time"] - time) < 0.2]):
        points = np.vstack([seen_joints(near).reshape(-1, 2) * scale, middle])
        corners = np.array([np.nanmin(points, 0) - 0.8 * size, np.nanmax(points, 0) + 0.8 * size])
    return _squarish(time, corners, scale)


def bust_view(analysis: Analysis, time: float, head: Boxes) -> View:
    """A head and chest, narrow enough to leave out a neighbour."""
    scale = np.array([analysis.film.aspect, 1])
    corners = centres(head) * scale + float((sizes(head) * scale).max()) * np.array([[-1.0, -0.7], [1.0, 2.0]])
    return _squarish(time, corners, scale)


def face_view(analysis: Analysis, time: float, head: Boxes) -> View:
    scale = np.array([analysis.film.aspect, 1])
    return _squarish(
        time, centres(head) * scale + float((sizes(head) * scale).max()) * np.array([[-0.6], [0.6]]), scale
    )


def _squarish(time: float, corners: Floats, scale: Floats) -> View:
    """The models see every view as a square, so a thin one is widened."""
    corners = corners.clip(0, scale)
    half = np.maximum(corners[1] - corners[0], 0.7 * (corners[1] - corners[0]).max()) / 2
    box = (corners.mean(0) + np.array([-half, half])).clip(0, scale) / scale
    return View(time, tuple(box.ravel().round(3).tolist()))


def picture_of(analysis: Analysis, view: View) -> Picture:
    still = analysis.stills.at(view.time)
    left, top, right, bottom = (np.array(view.box) * np.tile(still.shape[1::-1], 2)).astype(int)
    return _without_bars(still[top : bottom + 1, left : right + 1])


def _without_bars(picture: Picture) -> Picture:
    """The picture inside even black bars, which waste the models' few pixels and pass for a dark room."""
    lines = (picture[..., 1].max(axis) > _BAR for axis in (1, 0))
    down, across = (int(min(is_lit.argmax(), np.flip(is_lit).argmax())) for is_lit in lines)
    return picture[down : len(picture) - down, across : picture.shape[1] - across]


def embeddings_of(analysis: Analysis, matcher: Matcher, views: Sequence[View]) -> Floats:
    def embedded(view: View) -> bytes:
        def computed() -> bytes:
            return matcher.picture(picture_of(analysis, view)).astype("<f2").tobytes()

        return analysis.cache.computed(("view", matcher.identity, view), bytes, computed)

    return unit(np.array([np.frombuffer(embedded(view), "<f2") for view in views], np.float32))
