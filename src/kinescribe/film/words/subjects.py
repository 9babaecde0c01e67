"""Whom to mention, and when, over stretches of a shot about one sentence long."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kinescribe.files import sha256_of
from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import sizes
from kinescribe.film.grounding.footage import Figure, Footage
from kinescribe.film.joint.choosing import subjects_of
from kinescribe.film.joint.model import BUNDLED_JOINT
from kinescribe.film.tracks import HeadTrack

_STRETCH = 6.0
_SHORTEST_SHOT, _SHORTEST_SIGHT = 0.7, 0.45
_SMALLEST_HEAD = 0.06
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


def find_stretches(analysis: Analysis, in_shot: dict[int, dict[int, HeadTrack]]) -> list[Stretch]:
    """Always over the whole film, since each choice leans on the one before."""
    stretches = []
    for shot, start, end in stretch_times(analysis):
        seen = {index: track.during(start - 0.001, end - 0.001) for index, track in in_shot[shot].items()}
        stretches.append(Stretch(shot, start, end, {index: part for index, part in seen.items() if _noticeable(part)}))
    key = ("subjects", sha256_of(BUNDLED_JOINT), [list(one.subjects) for one in stretches], analysis.people)
    chosen = analysis.cache.get(key, list[list[int]]) or analysis.cache.put(
        key, _chosen(Footage.of(analysis), stretches)
    )
    for stretch, tracks in zip(stretches, chosen, strict=True):
        stretch.subjects = {index: stretch.subjects[index] for index in tracks}
    return stretches


def _chosen(footage: Footage, stretches: list[Stretch]) -> list[list[int]]:
    chosen, figures = [], list[Figure]()
    for stretch in stretches:
        figures = subjects_of(footage, footage.clip_of(stretch.start, stretch.end, stretch.subjects), figures)
        chosen.append([figure.tracks[0] for figure in figures])
    return chosen


def _noticeable(part: HeadTrack) -> bool:
    if len(part.times) < 2 or part.end - part.start < _SHORTEST_SIGHT or part.odds() < _LEAST_ODDS:
        return False
    # The top of a head at the foot of the picture is a foreground blur, and not who the shot is about.
    return bool(np.median(sizes(part.boxes)[:, 1]) >= _SMALLEST_HEAD and np.median(part.boxes[:, 1]) < 0.78)
