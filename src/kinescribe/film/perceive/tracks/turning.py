"""Who turns to whom, from which way each head faces over time."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from kinescribe.film.identity.classifier import FACINGS
from kinescribe.film.media.boxes import Floats, centres, sizes
from kinescribe.film.perceive.events import Event
from kinescribe.film.tracking.tracks import HeadTrack

_SURE = 0.75
_CERTAIN = 0.93
"""The chance needed for a turn, since a half-turned head drifts between front and side."""
_LONGEST_TURN = 1.8


class Facings(NamedTuple):
    times: Floats
    chances: Floats
    """For each time, the chance of each of FACINGS."""


class _Held(NamedTuple):
    facing: str
    start: float
    end: float


def find_turns(index: int, facings: Mapping[int, Facings], tracks: Mapping[int, HeadTrack]) -> Iterator[Event]:
    """The turns of track `index`. `tracks` are those of its shot."""
    for before, after in pairwise(_held(facings[index])):
        if before.facing == after.facing or after.start - before.end > _LONGEST_TURN:
            continue
        if (other := _faced(index, after.facing, after.start, facings, tracks)) is not None:
            end = min(after.end, after.start + 1)
            yield Event(kind="change", start=before.end, end=end, who=index, verb="turn", preposition="to", other=other)


def _faced(
    index: int, facing: str, time: float, facings: Mapping[int, Facings], tracks: Mapping[int, HeadTrack]
) -> int | None:
    """The person faced: the only one on that side who is level and as far away, unless both look the same way."""
    boxes = {key: box for key, track in tracks.items() if (box := track.box_near(time)) is not None}
    if facing not in ("left", "right") or index not in boxes:
        return None
    head = boxes.pop(index)
    height, level = sizes(head)[1], {}
    for key, box in boxes.items():
        across, down = centres(box) - centres(head)
        if (across < 0) == (facing == "left") and 0.72 < sizes(box)[1] / height < 1.4:
            level[key] = abs(down) < 1.2 * height
    if list(level.values()) != [True] or (other := next(iter(level))) not in facings or len(boxes) > 2:
        return None
    times, chances = facings[other]
    away = chances[abs(times - time).argmin(), [FACINGS.index("back"), FACINGS.index(facing)]].sum()
    return other if away < 0.3 else None


def _held(facings: Facings) -> Iterator[_Held]:
    """Stretches in which at least two frames running are sure of one facing."""
    rows = zip(facings.times.tolist(), facings.chances, strict=True)
    for facing, run in groupby(rows, lambda row: FACINGS[row[1].argmax()] if row[1].max() >= _SURE else ""):
        times, chances = zip(*run, strict=True)
        if facing and len(times) > 1 and max(chance.max() for chance in chances) >= _CERTAIN:
            yield _Held(facing, times[0], times[-1])
