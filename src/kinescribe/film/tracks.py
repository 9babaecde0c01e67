"""Head tracks: one head, followed through one shot."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kinescribe.film.boxes import Boxes, areas
from kinescribe.film.linking import link
from kinescribe.film.scan import Sample, Scan

_SHORTEST = 0.12
"""The paper keeps tracks of five frames or more."""


@dataclass
class HeadTrack:
    shot: int
    times: Boxes
    boxes: Boxes
    """(left, top, right, bottom) as fractions of the picture, one for each time."""
    scores: Boxes

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def during(self, start: float, end: float) -> "HeadTrack":
        kept = (self.times >= start) & (self.times < end)
        return HeadTrack(self.shot, self.times[kept], self.boxes[kept], self.scores[kept])

    def length_by_area(self) -> float:
        """The paper's LxA: how long the head is seen, times its mean area."""
        return float(areas(self.boxes).sum())

    def odds(self) -> float:
        """How sure the detector is of the better detections, as log odds."""
        best = np.sort(self.scores)[-max(2, len(self.scores) // 2) :].mean().clip(0.01, 0.99)
        return float(np.log(best / (1 - best)))

    def clearest(self, count: int = 4) -> list[tuple[float, Boxes]]:
        """The surest detection in each of `count` equal parts."""
        parts = np.array_split(np.arange(len(self.times)), min(count, len(self.times)))
        best = [part[self.scores[part].argmax()] for part in parts]
        return [(float(self.times[index]), self.boxes[index]) for index in best]


def track_shots(found: Scan, aspect: float) -> list[HeadTrack]:
    by_shot = groupby(found.samples, lambda sample: bisect(found.boundaries, sample.time))
    return [track for shot, samples in by_shot for track in _track_shot(shot, list(samples), aspect)]


def _track_shot(shot: int, samples: Sequence[Sample], aspect: float) -> list[HeadTrack]:
    """Faint detections carry a track through a blur or a shadow, but only sure ones make it a track."""
    found = np.array([(sample.time, *head) for sample in samples for head in sample.heads]).reshape(-1, 6)
    tracks = []
    for group in link(found[:, 0], found[:, 1:5] * [aspect, 1, aspect, 1]):
        track = HeadTrack(shot, found[group, 0], found[group, 1:5], found[group, 5])
        if track.end - track.start >= _SHORTEST and track.odds() >= 0:
            tracks.append(track)
    return tracks
