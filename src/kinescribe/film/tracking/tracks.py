"""Head tracks: one head, followed through one shot."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from kinescribe.film.media.boxes import Boxes, Floats, areas, shared_area
from kinescribe.film.tracking.association import link
from kinescribe.film.tracking.scan import Scan

_SHORTEST = 0.12
"""The shortest track, in seconds. The paper keeps tracks of five frames or more."""


@dataclass
class HeadTrack:
    shot: int
    times: Floats
    boxes: Boxes
    """(left, top, right, bottom) as fractions of the picture, one for each time."""
    scores: Floats

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def during(self, start: float, end: float) -> "HeadTrack":
        kept = (self.times >= start) & (self.times < end)
        return HeadTrack(self.shot, self.times[kept], self.boxes[kept], self.scores[kept])

    def box_near(self, time: float, reach: float = 0.4) -> Boxes | None:
        nearest = abs(self.times - time).argmin()
        return self.boxes[nearest] if abs(self.times[nearest] - time) < reach else None

    def boxes_at(self, times: Sequence[float]) -> list[tuple[float, Boxes]]:
        """The box at each of those times at which the head is seen."""
        return [(time, box) for time in times if (box := self.box_near(time, 0.1)) is not None]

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


def by_half_minutes(times: Sequence[float]) -> list[list[int]]:
    """The indices of the times in rising order, in the groups whose results are cached together."""
    rising = sorted(range(len(times)), key=times.__getitem__)
    return [list(own) for _, own in groupby(rising, lambda index: times[index] // 30)]


def track_shots(found: Scan, aspect: float) -> list[HeadTrack]:
    tracks = []
    for shot, samples in groupby(found.samples, lambda sample: bisect(found.boundaries, sample.time)):
        detections = [(sample.time, *head) for sample in samples for head in sample.heads]
        tracks += _without_duplicates(tracks_among(np.array(detections).reshape(-1, 6), shot, aspect))
    return tracks


def tracks_among(detections: Floats, shot: int, aspect: float) -> list[HeadTrack]:
    """Link rows of (time, left, top, right, bottom, score) into tracks.

    Faint detections carry a track through a blur or a shadow, but only surer ones make it a track.
    """
    times, boxes, scores = detections[:, 0], detections[:, 1:5], detections[:, 5]
    tracks = [
        HeadTrack(shot, times[own], boxes[own], scores[own]) for own in link(times, boxes * [aspect, 1, aspect, 1])
    ]
    return [track for track in tracks if track.end - track.start >= _SHORTEST and track.odds() >= 0]


def _without_duplicates(tracks: list[HeadTrack]) -> list[HeadTrack]:
    """Drop the second, fainter track that a close-up can give on part of the same head."""

    def duplicates(track: HeadTrack, other: HeadTrack) -> bool:
        _, own, theirs = np.intersect1d(track.times, other.times, return_indices=True)
        covered = shared_area(track.boxes[own], other.boxes[theirs]) > 0.35 * areas(track.boxes[own])
        return track.odds() < other.odds() - 1.5 and covered.sum() >= max(len(own) * 0.7, len(track.times) * 0.4)

    return [
        track
        for track in tracks
        if not any(
            duplicates(track, other) for other in tracks if other.start <= track.end and other.end >= track.start
        )
    ]
