"""Shot boundaries (Rohrbach et al. §4.1.2): colour histograms propose them, and lost corner points confirm them."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from kinescribe.film.media.boxes import Floats, Picture
from kinescribe.film.media.frames import Frame
from kinescribe.film.tracking.optical_flow import follow_points, normalised_grey

_THUMBNAIL_PIXELS = 160 * 90
CONTEXT = 3.0
"""Seconds on each side of a boundary that deciding on it may need."""

_LEAST_CHANGE = 0.1
"""The least change of a tiny picture, against its contrast, at which a cut is looked for."""
_FLASH = 0.15
_GRADUAL_REACH = (0.07, 0.15, 0.3, 0.55, 0.9)
"""Half the lengths, in seconds, of the dissolves, fades and wipes looked for."""


class Thumbnail:
    """A small copy of a frame. Its features are computed lazily, since `tiny` shows that most frames are no cut."""

    def __init__(self, time: float, picture: Picture) -> None:
        self.time, self.picture = time, picture
        self.tiny = _tiny(picture)

    @staticmethod
    def of(frame: Frame) -> "Thumbnail":
        return Thumbnail(frame.time, frame.picture(_THUMBNAIL_PIXELS))

    @cached_property
    def grey(self) -> Picture:
        return normalised_grey(self.picture)

    @cached_property
    def colours(self) -> Floats:
        counts = cv2.calcHist([self.picture], [0, 1, 2], None, [6] * 3, [0, 256] * 3).ravel()
        return counts / counts.sum()

    @cached_property
    def pattern(self) -> Floats:
        """The layout of light and dark. Its length is nearly one, or less in a flat picture."""
        grey = normalised_grey(self.tiny).astype(np.float32).ravel()
        grey -= grey.mean()
        return grey / (np.linalg.norm(grey) + 30)

    @cached_property
    def contrast(self) -> float:
        return float(cv2.meanStdDev(self.tiny)[1].max())

    @property
    def blank(self) -> bool:
        return self.contrast < 5


def _tiny(picture: Picture) -> Picture:
    """Shrink to 32 by 18 in halves, which is many times quicker than averaging by any other factor."""
    for size in ((128, 72), (64, 36), (32, 18)):
        picture = np.asarray(cv2.resize(picture, size))
    return picture


def _distance(first: Picture, second: Picture) -> float:
    return cv2.norm(first, second, cv2.NORM_L1) / first.size


class _Gradual(NamedTuple):
    strength: float
    first: int
    last: int
    before: int
    after: int
    """`before` and `after` lie a little outside the transition. Around a flash or a passer-by, they are alike."""


def find_boundaries(thumbnails: Sequence[Thumbnail]) -> list[float]:
    """The time of each new shot's first frame. A gradual transition is split at its middle."""
    if len(thumbnails) < 2:
        return []
    cuts = _cuts(thumbnails)
    starts = list(cuts)
    for first, end in zip([0, *cuts], [*cuts, len(thumbnails)], strict=True):
        starts += [first + middle for middle in _gradual_middles(thumbnails[first:end])]
    return [thumbnails[start].time for start in sorted(set(starts))]


def _change(first: Thumbnail, second: Thumbnail) -> float:
    """The histograms' Manhattan distance, plus the change of layout that a histogram can't see."""
    return cv2.norm(first.colours, second.colours, cv2.NORM_L1) / 2 + _distance(first.grey, second.grey) / 60


def _survival(first: Thumbnail, second: Thumbnail) -> float:
    """The share of corner points that can be followed, leaving out logos and captions, which outlast a cut."""
    moved = cv2.blur(_brightest(cv2.absdiff(first.picture, second.picture)), (5, 5)) > 8
    lit = _brightest(np.maximum(first.picture, second.picture)) > 24
    if moved.sum() < 0.35 * lit.sum() or moved.mean() < 0.02:
        return 1.0
    allowed = moved.astype(np.uint8)
    both_ways = follow_points(first.grey, second.grey, allowed), follow_points(second.grey, first.grey, allowed)
    return sum(len(followed) for followed, _, _ in both_ways) / max(sum(corners for _, _, corners in both_ways), 1)


def _brightest(picture: NDArray[Any]) -> Picture:
    return np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2])


def _cuts(thumbnails: Sequence[Thumbnail]) -> list[int]:
    @cache
    def change(index: int) -> float:
        return _change(thumbnails[index - 1], thumbnails[index]) if 0 < index < len(thumbnails) else 0

    cuts: list[int] = []
    settled = 0
    for index, (before, after) in enumerate(pairwise(thumbnails), 1):
        is_still = _distance(before.tiny, after.tiny) < _LEAST_CHANGE * before.contrast
        if index <= settled or is_still or change(index) <= 0.18:
            continue
        # The fourth largest neighbour passes over other cuts close by, and over repeated frames.
        usual = sorted(change(near) for near in range(index - 4, index + 5) if near != index)[-4]
        if change(index) < 1.05 * usual:
            continue
        # The more a change stands out, the more points may survive it.
        most_survival = np.interp(change(index) / (usual + 1e-6), [1.05, 1.6, 4, 12], [0.0, 0.05, 0.17, 0.25])
        if (before.blank and after.blank) or _survival(before, after) > most_survival:
            continue
        if back := _return_after_flash(thumbnails, index):
            settled = back
        elif cuts and cuts[-1] == index - 1:  # one frame of both shots, as a change of frame rate leaves
            cuts[-1] = max(cuts[-1], index, key=change)
        else:
            cuts.append(index)
    return cuts


def _return_after_flash(thumbnails: Sequence[Thumbnail], index: int) -> int | None:
    before = thumbnails[index - 1]
    for later in range(index + 1, len(thumbnails)):
        if thumbnails[later].time - thumbnails[index].time > _FLASH:
            break
        closer = _change(before, thumbnails[later]) < 0.7 * _change(before, thumbnails[index])
        if closer and _survival(before, thumbnails[later]) > 0.3:
            return later
    return None


def _gradual_middles(thumbnails: Sequence[Thumbnail]) -> list[int]:
    found: list[_Gradual] = []
    for candidate in sorted(_straight_changes(thumbnails), reverse=True):
        clear = all(candidate.first >= other.last or candidate.last <= other.first for other in found)
        ends = thumbnails[candidate.first], thumbnails[candidate.last]
        beyond = thumbnails[candidate.before], thumbnails[candidate.after]
        if clear and _survival(*ends) < 0.1 and _survival(*beyond) < 0.1:
            found.append(candidate)
    middles: list[int] = []
    for _, first, last, _, _ in sorted(found, key=lambda gradual: gradual.first):
        start, end = thumbnails[first].tiny, thumbnails[last].tiny
        balance = [abs(_distance(now.tiny, start) - _distance(now.tiny, end)) for now in thumbnails[first + 1 : last]]
        middle = first + 1 + int(np.argmin(balance))
        between = thumbnails[middles[-1] : middle] if middles else []
        if between and between[-1].time - between[0].time < 1.5 and any(thumbnail.blank for thumbnail in between):
            middle = (middles.pop() + middle) // 2  # a fade out and in again is one transition
        middles.append(middle)
    return middles


def _straight_changes(thumbnails: Sequence[Thumbnail]) -> Iterator[_Gradual]:
    """Stretches that end on another picture, with each pixel going straight there. In movement, pixels wander."""
    times, tiny = np.array([thumbnail.time for thumbnail in thumbnails]), [thumbnail.tiny for thumbnail in thumbnails]
    for reach in _GRADUAL_REACH:
        middles = np.arange(times[0] + reach + 0.1, times[-1] - reach - 0.1, reach / 4)
        rows = np.searchsorted(times, middles[:, None] + np.linspace(-reach, reach, 7)).clip(max=len(times) - 1)
        for stops in rows.tolist():
            first, last = stops[0], stops[-1]
            whole = _distance(tiny[first], tiny[last])
            if whole <= 14 or last <= first + 1 or not _is_another_picture(thumbnails[first], thumbnails[last]):
                continue
            before, after = np.searchsorted(times[:-1], [times[first] - 0.35, times[last] + 0.35]).tolist()
            straightness = whole / sum(_distance(tiny[one], tiny[other]) for one, other in pairwise(stops))
            unrest = (_distance(tiny[before], tiny[first]) + _distance(tiny[after], tiny[last])) / 2 / whole
            if straightness > 0.58 + 0.4 * unrest:
                yield _Gradual(straightness * whole, first, last, before, after)


def _is_another_picture(first: Thumbnail, second: Thumbnail) -> bool:
    return first.blank != second.blank or float(first.pattern @ second.pattern) < 0.6
