"""The second level of tracking (Rohrbach et al. §4.1.2): a multicut over a whole film's tracks, by looks and faces."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby

import numpy as np
from numpy.typing import NDArray

from kinescribe.film.faces.evidence import FaceEvidence
from kinescribe.film.identity.classifier import HeadClassifier
from kinescribe.film.identity.looks import Looks
from kinescribe.film.media.boxes import Floats, iou
from kinescribe.film.tracking.multicut import NEVER, connected, multicut
from kinescribe.film.tracking.tracks import HeadTrack

_CAUTION = 0.7
"""Log odds against merging. A cast can mend a split person, but a wrong merge gives somebody the wrong name."""
_SAME_PLACE = 2.0
_SCENE = 90.0
_STRETCH = 200
"""How many tracks are solved at once. The people of these blocks are then joined."""


def find_people(
    tracks: Sequence[HeadTrack], looks: Looks, classifier: HeadClassifier, faces: FaceEvidence | None = None
) -> list[list[int]]:
    """Each person's tracks, with people in the order in which they appear."""
    if not tracks:
        return []
    odds = odds_between(looks, classifier, faces)
    times = np.array([track.start for track in tracks], np.float32)
    # The classifier learned its odds within scenes. Further apart, there are more people whom a head could be.
    for time, row in zip(times, odds, strict=True):
        row -= _CAUTION + np.log(np.clip(abs(time - times) / _SCENE, 1, 5))
    for first, second in _resumed(tracks):
        odds[[first, second], [second, first]] += _SAME_PLACE
    _weigh_against_rivals(odds, seen_together(tracks))
    groups = []
    for first in range(0, len(tracks), _STRETCH):
        stretch = slice(first, first + _STRETCH)
        groups += [first + group for group in _split(odds[stretch, stretch])]
    group_of = np.repeat(np.arange(len(groups)), list(map(len, groups)))[np.argsort(np.concatenate(groups))]
    between = np.empty((len(groups), len(groups)), np.float32)
    for row, group in zip(between, groups, strict=True):
        row[:] = np.bincount(group_of, odds[group].sum(0))
    del odds
    people = [sorted(np.concatenate([groups[index] for index in joined]).tolist()) for joined in _split(between)]
    return sorted(people)


def odds_between(looks: Looks, classifier: HeadClassifier, faces: FaceEvidence | None = None) -> Floats:
    odds = np.empty((len(looks), len(looks)), np.float32)
    for row in range(0, len(looks), _STRETCH):
        rows = slice(row, row + _STRETCH)
        odds[rows] = classifier.odds_same(looks[rows], looks) + (faces.odds(rows) if faces else 0)
    return odds


def seen_together(tracks: Sequence[HeadTrack]) -> NDArray[np.bool_]:
    """Whether each two tracks share a frame, in which case they are two people."""
    together = np.zeros((len(tracks), len(tracks)), bool)
    in_frame: dict[float, list[int]] = {}
    for index, track in enumerate(tracks):
        for time in track.times.tolist():
            in_frame.setdefault(time, []).append(index)
    for members in set(map(tuple, in_frame.values())):
        together[np.ix_(members, members)] = True
    np.fill_diagonal(together, False)
    return together


def _weigh_against_rivals(odds: Floats, together: NDArray[np.bool_]) -> None:
    """Only one head in a frame can be a given person, so raise a clear favourite's odds and lower close ones."""
    odds[together] = NEVER
    np.fill_diagonal(odds, NEVER)
    rivals = np.empty_like(odds)
    for rival, beside in zip(rivals, together, strict=True):
        odds[beside].max(0, initial=NEVER, out=rival)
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


def _split(weights: Floats) -> list[NDArray[np.intp]]:
    """Group by multicut. Sets that no positive weight connects are solved apart, which gives the same result."""
    groups = []
    for members in connected(len(weights), np.argwhere(np.triu(weights > 0, 1))):
        pairs = np.triu_indices(len(members), 1)
        own = weights[members[pairs[0]], members[pairs[1]]]
        groups += [members[group] for group in multicut(len(members), np.column_stack(pairs), own)]
    return sorted(groups, key=lambda group: group[0])


def numbered(person: str) -> str:
    """The plainest label for a person's id: "person 3" for p3."""
    return f"person {person.removeprefix('p')}"
