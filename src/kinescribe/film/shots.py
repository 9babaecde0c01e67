"""Shot boundaries (Rohrbach et al. §4.1.2): colour histograms propose them, and lost corner points confirm them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from kinescribe.film.boxes import Picture, resized
from kinescribe.film.points import follow_points, levelled

GLIMPSE_PIXELS = 160 * 90
CONTEXT = 3.0
"""Seconds on each side of a boundary that deciding on it may need."""

_FLASH = 0.15
_GRADUAL_REACH = (0.07, 0.15, 0.3, 0.55, 0.9)
"""Half the lengths, in seconds, of the dissolves, fades and wipes looked for."""


class Glimpse:
    """A small copy of a frame."""

    def __init__(self, time: float, picture: Picture) -> None:
        self.time, self.picture = time, picture
        self.grey = levelled(picture)
        self.tiny = resized(picture, 32, 18).astype(np.float32)
        self.colours = cv2.calcHist([picture], [0, 1, 2], None, [6] * 3, [0, 256] * 3).ravel() / self.grey.size

    @cached_property
    def blank(self) -> bool:
        return bool(self.tiny.std((0, 1)).max() < 5)


class _Gradual(NamedTuple):
    strength: float
    first: int
    last: int
    before: int
    after: int
    """A little outside the transition, where a flash or a passer-by has left the same picture."""


def find_boundaries(glimpses: Sequence[Glimpse]) -> list[float]:
    """The time of each new shot's first frame. A gradual transition is split at its middle."""
    if len(glimpses) < 2:
        return []
    cuts = _cuts(glimpses)
    starts = list(cuts)
    for first, end in zip([0, *cuts], [*cuts, len(glimpses)], strict=True):
        starts += [first + middle for middle in _gradual_middles(glimpses[first:end])]
    return [glimpses[start].time for start in sorted(set(starts))]


def _change(first: Glimpse, second: Glimpse) -> float:
    """The histograms' Manhattan distance, plus the change of layout that a histogram can't see."""
    return float(abs(first.colours - second.colours).sum() / 2 + cv2.absdiff(first.grey, second.grey).mean() / 60)


def _survival(first: Glimpse, second: Glimpse) -> float:
    """The share of corner points that can be followed, leaving out logos and captions, which outlast a cut."""
    moved = cv2.blur(cv2.absdiff(first.picture, second.picture).max(2), (5, 5)) > 8
    lit = np.maximum(first.picture.max(2), second.picture.max(2)) > 24
    if moved.sum() < 0.35 * lit.sum() or moved.mean() < 0.02:
        return 1.0
    allowed = moved.astype(np.uint8)
    both_ways = follow_points(first.grey, second.grey, allowed), follow_points(second.grey, first.grey, allowed)
    return sum(len(followed) for followed, _, _ in both_ways) / max(sum(corners for _, _, corners in both_ways), 1)


def _cuts(glimpses: Sequence[Glimpse]) -> list[int]:
    changes = np.array([0.0, *map(_change, glimpses, glimpses[1:])])
    cuts: list[int] = []
    settled = 0
    for index in np.flatnonzero(changes > 0.18).tolist():
        # The fourth largest neighbour passes over other cuts close by, and over repeated frames.
        usual = sorted([0, 0, 0, 0, *changes[max(index - 4, 1) : index], *changes[index + 1 : index + 5]])[-4]
        if index <= settled or changes[index] < 1.05 * usual:
            continue
        before, after = glimpses[index - 1], glimpses[index]
        # The more a change stands out, the more points may survive it.
        most_survival = np.interp(changes[index] / (usual + 1e-6), [1.05, 1.6, 4, 12], [0.0, 0.05, 0.17, 0.25])
        if (before.blank and after.blank) or _survival(before, after) > most_survival:
            continue
        if back := _return_after_flash(glimpses, index):
            settled = back
        elif cuts and cuts[-1] == index - 1:  # one frame of both shots, as a change of frame rate leaves
            cuts[-1] = max(cuts[-1], index, key=lambda cut: changes[cut])
        else:
            cuts.append(index)
    return cuts


def _return_after_flash(glimpses: Sequence[Glimpse], index: int) -> int | None:
    before = glimpses[index - 1]
    for later in range(index + 1, len(glimpses)):
        if glimpses[later].time - glimpses[index].time > _FLASH:
            break
        closer = _change(before, glimpses[later]) < 0.7 * _change(before, glimpses[index])
        if closer and _survival(before, glimpses[later]) > 0.3:
            return later
    return None


def _gradual_middles(glimpses: Sequence[Glimpse]) -> list[int]:
    found: list[_Gradual] = []
    for candidate in sorted(_straight_changes(glimpses), reverse=True):
        clear = all(candidate.first >= other.last or candidate.last <= other.first for other in found)
        ends = glimpses[candidate.first], glimpses[candidate.last]
        beyond = glimpses[candidate.before], glimpses[candidate.after]
        if clear and _survival(*ends) < 0.1 and _survival(*beyond) < 0.1:
            found.append(candidate)
    middles: list[int] = []
    for _, first, last, _, _ in sorted(found, key=lambda gradual: gradual.first):
        start, end = glimpses[first].tiny, glimpses[last].tiny
        balance = [abs(abs(now.tiny - start).sum() - abs(now.tiny - end).sum()) for now in glimpses[first + 1 : last]]
        middle = first + 1 + int(np.argmin(balance))
        between = glimpses[middles[-1] : middle] if middles else []
        if between and between[-1].time - between[0].time < 1.5 and any(glimpse.blank for glimpse in between):
            middle = (middles.pop() + middle) // 2  # a fade out and in again is one transition
        middles.append(middle)
    return middles


def _straight_changes(glimpses: Sequence[Glimpse]) -> Iterator[_Gradual]:
    """Stretches that end on another picture, with each pixel going straight there. In movement, pixels wander."""
    times = np.array([glimpse.time for glimpse in glimpses])
    tiny = np.array([glimpse.tiny.ravel() for glimpse in glimpses])
    pattern = np.array([resized(glimpse.grey, 32, 18).ravel() for glimpse in glimpses], np.float32)
    pattern -= pattern.mean(1, keepdims=True)
    pattern /= np.linalg.norm(pattern, axis=1, keepdims=True) + 30
    for reach in _GRADUAL_REACH:
        middles = np.arange(times[0] + reach + 0.1, times[-1] - reach - 0.1, reach / 4)
        stops = np.searchsorted(times, middles[:, None] + np.linspace(-reach, reach, 7)).clip(max=len(times) - 1)
        whole = abs(tiny[stops[:, -1]] - tiny[stops[:, 0]]).mean(1)
        alike = (pattern[stops[:, -1]] * pattern[stops[:, 0]]).sum(1)
        blank = np.array([glimpses[first].blank != glimpses[last].blank for first, last in stops[:, [0, -1]]], bool)
        for row in np.flatnonzero((whole > 14) & ((alike < 0.6) | blank) & (stops[:, -1] > stops[:, 0] + 1)):
            first, last = stops[row, [0, -1]].tolist()
            before, after = np.searchsorted(times[:-1], [times[first] - 0.35, times[last] + 0.35]).tolist()
            straightness = whole[row] / abs(np.diff(tiny[stops[row]], axis=0)).mean(1).sum()
            unrest = abs(tiny[[before, after]] - tiny[[first, last]]).mean() / whole[row]
            if straightness > 0.58 + 0.4 * unrest:
                yield _Gradual(float(straightness * whole[row]), first, last, before, after)
