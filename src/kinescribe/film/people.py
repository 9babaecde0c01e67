"""The second level of tracking (Rohrbach et al. §4.1.2): a multicut over a whole film's tracks, by their looks."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.boxes import Boxes, iou
from kinescribe.film.judge import Judge
from kinescribe.film.looks import Looks
from kinescribe.film.multicut import NEVER, multicut
from kinescribe.film.tracks import HeadTrack

_CAUTION = 0.7
"""A split takes one line of a cast to mend, but a merge gives somebody the wrong name."""
_SAME_PLACE = 2.0
_SCENE = 90.0
_STRETCH = 200
"""Tracks solved at once, before the stretches' people are joined."""


def find_people(tracks: Sequence[HeadTrack], looks: Looks, judge: Judge) -> list[list[int]]:
    """Each person's tracks, with people in the order in which they appear."""
    if not tracks:
        return []
    odds = odds_between(looks, judge)
    times = np.array([track.start for track in tracks], np.float32)
    # The judge learned its odds within scenes. Further apart, there are more people whom a head could be.
    odds -= _CAUTION + np.log(np.clip(abs(times[:, None] - times) / _SCENE, 1, 5))
    for first, second in _resumed(tracks):
        odds[[first, second], [second, first]] += _SAME_PLACE
    _weigh_against_rivals(odds, seen_together(tracks))
    groups = []
    for first in range(0, len(tracks), _STRETCH):
        stretch = slice(first, first + _STRETCH)
        groups += [first + group for group in _split(odds[stretch, stretch])]
    sums = np.array([odds[group].sum(0) for group in groups])
    between = np.array([sums[:, group].sum(1) for group in groups])
    people = [sorted(np.concatenate([groups[index] for index in joined]).tolist()) for joined in _split(between)]
    return sorted(people)


def odds_between(looks: Looks, judge: Judge) -> Boxes:
    return np.vstack([judge.odds_same(looks[row : row + _STRETCH], looks) for row in range(0, len(looks), _STRETCH)])


def seen_together(tracks: Sequence[HeadTrack]) -> NDArray[np.bool_]:
    """Two heads in one frame are two people."""
    together = np.zeros((len(tracks), len(tracks)), bool)
    in_frame: dict[float, list[int]] = {}
    for index, track in enumerate(tracks):
        for time in track.times.tolist():
            in_frame.setdefault(time, []).append(index)
    for members in set(map(tuple, in_frame.values())):
        together[np.ix_(members, members)] = True
    np.fill_diagonal(together, False)
    return together


def _weigh_against_rivals(odds: Boxes, together: NDArray[np.bool_]) -> None:
    """Of two heads in one frame, only one can be a given person: a clear favourite gains, and a close call loses."""
    odds[together] = NEVER
    np.fill_diagonal(odds, NEVER)
    rivals = np.array([odds[beside].max(0, initial=NEVER) for beside in together])
    for row, own in enumerate(odds):
        rival = np.maximum(rivals[row], rivals[:, row])
        lead = own - rival
        own[:] = np.minimum(own + (rival > NEVER) * np.clip(0.4 * lead, 0, 1.2), np.maximum(2 * lead - 1, -2))


def _resumed(tracks: Sequence[HeadTrack]) -> Iterator[tuple[int, int]]:
    """Pairs in one shot in which a head comes back about where another was lost."""
    for _, shot in groupby(range(len(tracks)), lambda index: tracks[index].shot):
        for first, second in combinations(shot, 2):
            lost, found = tracks[first].boxes[-1], tracks[second].boxes[0]
            if 0 < tracks[second].start - tracks[first].end < 4 and iou(lost, found) > 0.15:
                yield first, second


def _split(weights: Boxes) -> list[NDArray[np.intp]]:
    pairs = np.triu_indices(len(weights), 1)
    return multicut(len(weights), np.column_stack(pairs), weights[pairs])
