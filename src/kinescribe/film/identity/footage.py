"""Head tracks with their looks, and the people who are seen while one sentence lasts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kinescribe.film.faces.evidence import FaceEvidence
from kinescribe.film.identity.analysis import Analysis
from kinescribe.film.identity.classifier import HeadClassifier, load_classifier
from kinescribe.film.identity.looks import Looks
from kinescribe.film.identity.people import odds_between
from kinescribe.film.media.boxes import Floats
from kinescribe.film.tracking.tracks import HeadTrack

MOST_FIGURES = 50
"""The most figures in a clip. As in §6.2, the longest are kept."""
_SHARES = (1.0, 0.2, 0.3)
"""To be mentioned, the first three figures need these shares of the first one's length by area."""


@dataclass
class Figure:
    """One person in one clip. It is what the paper calls a track, since the paper's cross a clip's cuts."""

    person: int
    tracks: list[int]
    """Their tracks in the clip, the most prominent first."""
    seen: HeadTrack
    """Their detections within the clip."""


@dataclass
class Clip:
    start: float
    end: float
    figures: list[Figure]
    """In falling order of length by area."""

    def subjects(self) -> list[Figure]:
        """Whom to mention: the most prominent figure, and up to two more that aren't far smaller or briefer."""
        weights = [figure.seen.length_by_area() for figure in self.figures]
        ranked = zip(self.figures, weights, _SHARES, strict=False)
        return [figure for figure, weight, share in ranked if weight >= share * weights[0]]


@dataclass
class Footage:
    tracks: list[HeadTrack]
    looks: Looks
    people: list[list[int]]
    classifier: HeadClassifier = field(default_factory=load_classifier)
    bodies: Floats | None = None
    """The body's features for each track."""
    scenes: Floats | None = None
    """Rows of a time and then the features of the whole picture."""
    faces: FaceEvidence | None = None

    @staticmethod
    def of(analysis: Analysis) -> "Footage":
        return Footage(analysis.tracks, analysis.looks, analysis.people, faces=analysis.faces)

    @cached_property
    def person_of(self) -> dict[int, int]:
        return {track: person for person, tracks in enumerate(self.people) for track in tracks}

    @cached_property
    def heads(self) -> Floats:
        """Each track's whitened head features, of length one."""
        return self.classifier.identities(self.looks)

    @cached_property
    def odds(self) -> Floats:
        """The log odds that each two tracks are one person."""
        return odds_between(self.looks, self.classifier, self.faces)

    @cached_property
    def spans(self) -> Floats:
        return np.array([(track.start, track.end) for track in self.tracks]).reshape(-1, 2)

    def clip(self, start: float, end: float) -> Clip:
        near = np.flatnonzero((self.spans[:, 0] < end) & (self.spans[:, 1] >= start))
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
