"""MOTChallenge text: a head's box on every frame. Frames and pixels count from 1."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from kinescribe.description import Description, Track
from kinescribe.errors import InputError
from kinescribe.export.common.options import Options
from kinescribe.export.common.picture import frame_times, picture_size

MAX_ROWS = 10_000_000
_ROUNDING = 0.001
"""A box's time is stored to the millisecond."""

Frames = NDArray[np.int64]
Rows = NDArray[np.float64]


def to_mot(description: Description, options: Options) -> str:
    numbers = _numbers([track.id for track in description.tracks])
    return _as_text(
        [(number, *rows) for number, rows in zip(numbers, _on_every_frame(description, options), strict=True)]
    )


def to_mot_people(description: Description, options: Options) -> str:
    """MOT text with an id for each person. A track of nobody, or of somebody already in the frame, gets its own."""
    people = list(dict.fromkeys([*(p.id for p in description.people), *(t.person or "" for t in description.tracks)]))
    numbers = dict(zip(people, _numbers(people), strict=True))
    spare = count(max(numbers.values(), default=0) + 1)
    taken: dict[str, set[int]] = defaultdict(set)
    numbered = []
    for track, (frames, boxes) in zip(description.tracks, _on_every_frame(description, options), strict=True):
        if track.person and taken[track.person].isdisjoint(frames.tolist()):
            taken[track.person].update(frames.tolist())
            numbered.append((numbers[track.person], frames, boxes))
        else:
            numbered.append((next(spare), frames, boxes))
    return _as_text(numbered)


def _numbers(ids: list[str]) -> list[int]:
    """A number for each id: 7 for t7 or p7, and a free one for any other."""
    own = [int(match[1]) if (match := re.fullmatch(r"[a-z]([1-9][0-9]{0,5})", name)) else 0 for name in ids]
    spare, unused = count(max(own, default=0) + 1), set(own) - {0}
    numbers = []
    for number in own:
        numbers.append(number if number in unused else next(spare))
        unused.discard(number)
    return numbers


def _on_every_frame(description: Description, options: Options) -> Iterator[tuple[Frames, Rows]]:
    if not description.tracks:
        return
    size = np.tile(picture_size(description, options), 2)
    times, rows = frame_times(description, options), 0
    for track in description.tracks:
        samples = _samples(track)
        frames = _frames_between(times, samples[0, 0], samples[-1, 0]) if len(samples) else np.arange(0)
        if (rows := rows + len(frames)) > MAX_ROWS:
            raise InputError(f"the tracks hold more than the limit of {MAX_ROWS:,} boxes; split the film into parts")
        if not len(frames):
            yield frames, np.empty((0, 4))
            continue
        boxes = np.stack([np.interp(times[frames], samples[:, 0], column) for column in samples[:, 1:].T], axis=1)
        yield frames + 1, boxes * size + [1, 1, 0, 0]


def _samples(track: Track) -> Rows:
    samples = np.array(sorted(track.boxes), float).reshape(-1, 5)
    if not (np.isfinite(samples).all() and (abs(samples[:, 1:]) <= 10).all() and (samples[:, 3:] >= 0).all()):
        raise InputError(f"track {track.id} has a box that is not in fractions of the picture; correct or delete it")
    return samples


def _frames_between(times: NDArray[np.float64], start: float, end: float) -> Frames:
    """The frames from the one nearest to `start` to the one nearest to `end`, since stored times are rounded."""
    if end < -_ROUNDING or start > times[-1] + 1:
        return np.arange(0)
    first, last = np.interp([start, end], times, np.arange(len(times))).round().astype(int)
    return np.arange(first, last + 1)


def _as_text(tracks: list[tuple[int, Frames, Rows]]) -> str:
    rows = sorted(
        (frame, number, *box)
        for number, frames, boxes in tracks
        for frame, box in zip(frames.tolist(), boxes.tolist(), strict=True)
    )
    return "".join("{},{},{:.2f},{:.2f},{:.2f},{:.2f},1,-1,-1,-1\n".format(*row) for row in rows)
