"""Whom to mention, and when, over stretches of a shot about one sentence long."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import sizes
from kinescribe.film.tracks import HeadTrack

_STRETCH = 6.0
_SHORTEST_SHOT, _SHORTEST_SIGHT = 0.7, 0.45
_SMALLEST_HEAD = 0.06
_SHARES = (1.0, 0.2, 0.3)
"""Of the first subject's LxA, that the first, second and third need."""
_LEAST_ODDS = 1.0
"""A doubtful head may be tracked, but nothing is said of it."""


@dataclass
class Stretch:
    shot: int
    start: float
    end: float
    subjects: dict[int, HeadTrack]
    """By track, the most prominent first, and cut to this stretch."""


def stretch_times(analysis: Analysis) -> Iterator[tuple[int, float, float]]:
    for shot, (first, last) in enumerate(analysis.shots):
        if last - first >= min(_SHORTEST_SHOT, analysis.duration):
            edges = np.linspace(first, last, math.ceil((last - first) / _STRETCH) + 1).round(3).tolist()
            yield from ((shot, start, end) for start, end in pairwise(edges))


def find_stretches(analysis: Analysis, in_shot: dict[int, dict[int, HeadTrack]]) -> Iterator[Stretch]:
    for shot, start, end in stretch_times(analysis):
        seen = {index: track.during(start - 0.001, end - 0.001) for index, track in in_shot[shot].items()}
        weights = {index: part.length_by_area() for index, part in seen.items() if _noticeable(part)}
        ranked = sorted(weights, key=lambda index: -weights[index])
        chosen = ranked[: by_length_and_area([weights[index] for index in ranked])]
        yield Stretch(shot, start, end, {index: seen[index] for index in chosen})


def by_length_and_area(weights: Sequence[float]) -> int:
    """How many to mention, of heads in falling order of LxA."""
    return sum(weight >= share * weights[0] for weight, share in zip(weights, _SHARES, strict=False))


def _noticeable(part: HeadTrack) -> bool:
    if len(part.times) < 2 or part.end - part.start < _SHORTEST_SIGHT or part.odds() < _LEAST_ODDS:
        return False
    # The top of a head at the foot of the picture is a foreground blur, and not who the shot is about.
    return bool(np.median(sizes(part.boxes)[:, 1]) >= _SMALLEST_HEAD and np.median(part.boxes[:, 1]) < 0.78)
