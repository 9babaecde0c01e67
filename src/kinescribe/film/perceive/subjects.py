"""Dividing shots into stretches about one sentence long, and finding who is seen well enough to mention in each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.footage import Footage
from kinescribe.film.media.boxes import sizes
from kinescribe.film.tracking.tracks import HeadTrack

_MOST_SUBJECTS, _LEAST_SHARE = 4, 0.08
"""Somebody needs this share of the most prominent head's length by area."""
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
    """The tracks that may be mentioned, by number, the most prominent first and each cut to this stretch."""

    def span_of(self, tracks: Sequence[int]) -> tuple[float, float]:
        """When the first of those subjects is seen. A time close to the stretch's start or end is snapped to it."""
        start, end = (
            (self.subjects[tracks[0]].start, self.subjects[tracks[0]].end) if tracks else (self.start, self.end)
        )
        return self.start if start - self.start < 0.35 else start, self.end if self.end - end < 0.35 else end


def stretch_times(analysis: Analysis) -> Iterator[tuple[int, float, float]]:
    for shot, (first, last) in enumerate(analysis.shots):
        if last - first >= min(_SHORTEST_SHOT, analysis.duration):
            edges = np.linspace(first, last, math.ceil((last - first) / _STRETCH) + 1).round(3).tolist()
            yield from ((shot, start, end) for start, end in pairwise(edges))


def find_stretches(
    analysis: Analysis, in_shot: dict[int, dict[int, HeadTrack]], first: float, last: float
) -> list[Stretch]:
    """The stretches that overlap the time from `first` to `last`."""
    stretches, footage = [], Footage.of(analysis)
    for shot, start, end in stretch_times(analysis):
        if start >= last or end <= first:
            continue
        seen = {index: track.during(start - 0.001, end - 0.001) for index, track in in_shot[shot].items()}
        noticed = {index: part for index, part in seen.items() if _noticeable(part, index in analysis.poses)}
        figures = footage.clip_of(start, end, noticed).figures[:_MOST_SUBJECTS]
        least = _LEAST_SHARE * figures[0].seen.length_by_area() if figures else 0
        tracks = [figure.tracks[0] for figure in figures if figure.seen.length_by_area() >= least]
        stretches.append(Stretch(shot, start, end, {track: seen[track] for track in tracks}))
    return stretches


def _noticeable(part: HeadTrack, has_body: bool) -> bool:
    if len(part.times) < 2 or part.end - part.start < _SHORTEST_SIGHT:
        return False
    # The top of a head at the foot of the picture is a foreground blur, and not who the shot is about.
    is_clear = np.median(sizes(part.boxes)[:, 1]) >= _SMALLEST_HEAD and np.median(part.boxes[:, 1]) < 0.78
    return has_body or bool(is_clear and part.odds() >= _LEAST_ODDS)
