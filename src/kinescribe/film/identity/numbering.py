"""People's numbers. They come from looks alone, so a cast table names the same people with faces or without."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

from kinescribe.film.media.boxes import sizes
from kinescribe.film.tracking.tracks import HeadTrack

Parts = dict[int, list[int]]
"""One person's tracks, under the numbers that their looks gave them. A body or a face may have joined several."""


def tracks_in(parts: Parts) -> list[int]:
    return sorted(chain(*parts.values()))


def numbered_by_looks(people: list[list[int]], by_looks: list[list[int]], tracks: Sequence[HeadTrack]) -> list[Parts]:
    """Each person's parts. Bodies with no head come after `by_looks`, and those whom faces split off come last.

    A group that faces split leaves its number with the track that is seen longest and largest, as its portrait is.
    """
    groups = [*by_looks, *([track] for track in range(sum(map(len, by_looks)), len(tracks)))]
    person_of = {track: person for person, own in enumerate(people) for track in own}
    parts, spare = [Parts() for _ in people], count(len(groups) + 1)
    for number, group in enumerate(groups, 1):
        main, pieces = max(group, key=lambda track: sizes(tracks[track].boxes)[:, 1].sum()), defaultdict(list)
        for track in group:
            pieces[person_of[track]].append(track)
        for person, own in pieces.items():
            parts[person][number if main in own else next(spare)] = own
    return sorted(parts, key=min)
