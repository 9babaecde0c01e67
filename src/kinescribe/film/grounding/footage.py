"""Head tracks with their looks, and the people who are seen while one sentence lasts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kinescribe.film.analysis import Analysis
from kinescribe.film.boxes import Boxes
from kinescribe.film.judge import Judge, load_judge
from kinescribe.film.looks import Looks
from kinescribe.film.people import odds_between
from kinescribe.film.tracks import HeadTrack

MOST_FIGURES = 50
"""§6.2: of more, the longest are kept."""


@dataclass
class Figure:
    """One person in one clip. It is what the paper calls a track, since the paper's cross a clip's cuts."""

    person: int
    tracks: list[int]
    """The most prominent first."""
    seen: HeadTrack
    """Their detections within the clip."""


@dataclass
class Clip:
    start: float
    end: float
    figures: list[Figure]
    """In falling order of length by area."""


@dataclass
class Footage:
    tracks: list[HeadTrack]
    looks: Looks
    people: list[list[int]]
    judge: Judge = field(default_factory=load_judge)
    bodies: Boxes | None = None
    """A row for each track."""
    scenes: Boxes | None = None
    """Rows of a time and then the features of the whole picture."""

    @staticmethod
    def of(analysis: Analysis) -> "Footage":
        return Footage(analysis.tracks, analysis.looks, analysis.people)

    @cached_property
    def person_of(self) -> dict[int, int]:
        return {track: person for person, tracks in enumerate(self.people) for track in tracks}

    @cached_property
    def heads(self) -> Boxes:
        """Each track's whitened head features, of length one."""
        return self.judge.identities(self.looks)

    @cached_property
    def odds(self) -> Boxes:
        """That two tracks are one person."""
        return odds_between(self.looks, self.judge)

    @cached_property
    def _spans(self) -> Boxes:
        return np.array([(track.start, track.end) for track in self.tracks]).reshape(-1, 2)

    def clip(self, start: float, end: float) -> Clip:
        near = np.flatnonzero((self._spans[:, 0] < end) & (self._spans[:, 1] >= start))
        parts = {index: self.tracks[index].during(start, end) for index in near.tolist()}
        # One detection is usually the edge of the next shot, unless the clip is no longer than that.
        fewest = 2 if end - start > 0.5 else 1
        return self.clip_of(start, end, {index: part for index, part in parts.items() if len(part.times) >= fewest})

    def clip_of(self, start: float, end: float, parts: Mapping[int, HeadTrack]) -> Clip:
        own = defaultdict(list)
        for index in sorted(parts, key=lambda index: -parts[index].length_by_area()):
            own[self.person_of[index]].append(index)
        figures = [
            Figure(person, tracks, _joined([parts[index] for index in tracks])) for person, tracks in own.items()
        ]
        longest = sorted(figures, key=lambda figure: -len(figure.seen.times))[:MOST_FIGURES]
        return Clip(start, end, sorted(longest, key=lambda figure: -figure.seen.length_by_area()))


def _joined(parts: list[HeadTrack]) -> HeadTrack:
    columns = zip(
        *((part.times, part.boxes, part.scores) for part in sorted(parts, key=lambda part: part.start)), strict=True
    )
    return HeadTrack(parts[0].shot, *map(np.concatenate, columns))
