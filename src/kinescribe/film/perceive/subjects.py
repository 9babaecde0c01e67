"""Dividing shots into stretches about one sentence long, and choosing whom to mention in each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.footage import Footage
from kinescribe.film.media.boxes import sizes
from kinescribe.film.tracking.tracks import HeadTrack

LOOK_AGAIN = 9.0
"""Seconds before the state of the same track, or of the same empty shot, is looked at again."""
_STRETCH = 6.0
_SHORTEST_SHOT, _SHORTEST_SIGHT = 0.7, 0.45
_SMALLEST_HEAD = 0.06
_LEAST_ODDS = 1.0
"""The detector's log odds that a head needs to be mentioned. A more doubtful one is only tracked."""


@dataclass
class Stretch:
    shot: int
    start: float
    end: float
    subjects: dict[int, HeadTrack]
    """The tracks to mention, by number, the most prominent first and each cut to this stretch."""
    due: list[int]
    """The subjects whose state hasn't been looked at lately."""

    def span_of(self, track: int) -> tuple[float, float]:
        """When a subject is seen. A time close to the stretch's start or end is snapped to it."""
        part = self.subjects[track]
        return (
            self.start if part.start - self.start < 0.35 else part.start,
            self.end if self.end - part.end < 0.35 else part.end,
        )


def stretch_times(analysis: Analysis) -> Iterator[tuple[int, float, float]]:
    for shot, (first, last) in enumerate(analysis.shots):
        if last - first >= min(_SHORTEST_SHOT, analysis.duration):
            edges = np.linspace(first, last, math.ceil((last - first) / _STRETCH) + 1).round(3).tolist()
            yield from ((shot, start, end) for start, end in pairwise(edges))


def find_stretches(
    analysis: Analysis, in_shot: dict[int, dict[int, HeadTrack]], first: float, last: float
) -> list[Stretch]:
    """The stretches that overlap the time from `first` to `last`."""
    stretches, footage, looked_at = [], Footage.of(analysis), dict[int, float]()
    for shot, start, end in stretch_times(analysis):
        if start >= last or end <= first:
            continue
        seen = {index: track.during(start - 0.001, end - 0.001) for index, track in in_shot[shot].items()}
        clip = footage.clip_of(start, end, {index: part for index, part in seen.items() if _noticeable(part)})
        subjects = {figure.tracks[0]: seen[figure.tracks[0]] for figure in clip.subjects()}
        due = [index for index in subjects if start - looked_at.get(index, -math.inf) >= LOOK_AGAIN]
        looked_at |= dict.fromkeys(due, start)
        stretches.append(Stretch(shot, start, end, subjects, due))
    return stretches


def _noticeable(part: HeadTrack) -> bool:
    if len(part.times) < 2 or part.end - part.start < _SHORTEST_SIGHT or part.odds() < _LEAST_ODDS:
        return False
    # The top of a head at the foot of the picture is a foreground blur, and not who the shot is about.
    return bool(np.median(sizes(part.boxes)[:, 1]) >= _SMALLEST_HEAD and np.median(part.boxes[:, 1]) < 0.78)
