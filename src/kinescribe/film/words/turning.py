"""Who turns, and to whom, from which way a head faces over time."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from kinescribe.film.boxes import Boxes, centres, sizes
from kinescribe.film.judge import FACINGS
from kinescribe.film.tracks import HeadTrack
from kinescribe.film.words.claims import OTHER, Claim
from kinescribe.film.words.moments import Moment

_SURE = 0.75
_LONGEST_TURN = 1.8


class _Held(NamedTuple):
    facing: str
    start: float
    end: float


def _held_facings(times: Boxes, chances: Boxes) -> list[_Held]:
    """Stretches in which at least two frames running are sure of one facing."""
    facings = [FACINGS[row.argmax()] if row.max() >= _SURE else "" for row in chances]
    held = []
    for facing, run in groupby(zip(facings, times.tolist(), strict=True), lambda pair: pair[0]):
        seen = [time for _, time in run]
        if facing and len(seen) > 1:
            held.append(_Held(facing, seen[0], seen[-1]))
    return held


def find_turns(index: int, times: Boxes, chances: Boxes, tracks: Mapping[int, HeadTrack]) -> Iterator[Moment]:
    for before, after in pairwise(_held_facings(times, chances)):
        if before.facing == after.facing or after.start - before.end > _LONGEST_TURN:
            continue
        other = faced(index, after.facing, after.start, tracks)
        if other is not None:
            predicate = f"turn to {OTHER}"
        elif after.facing == "back":
            predicate = "turn away from us"
        elif before.facing == "back":
            predicate = "turn round"
        else:
            predicate = "turn toward us" if after.facing == "front" else f"turn to our {after.facing}"
        yield Moment(
            before.end,
            min(after.end, after.start + 1),
            "change",
            [Claim(predicate, gist=facing_words(after.facing, other))],
            index,
            other,
        )


def facing_words(facing: str, other: int | None) -> str:
    if other is not None:
        return f"face {OTHER}"
    return {"front": "face us", "back": "face away from us"}.get(facing, f"look to our {facing}")


def facing_throughout(times: Boxes, chances: Boxes, start: float, end: float) -> str | None:
    within = chances[(times >= start) & (times <= end)]
    return FACINGS[within.mean(0).argmax()] if len(within) > 1 and within.mean(0).max() >= _SURE else None


def faced(index: int, facing: str | None, time: float, tracks: Mapping[int, HeadTrack]) -> int | None:
    """The one person on that side who is about as far from the camera, and about level."""
    boxes = {key: box for key, track in tracks.items() if (box := track.box_near(time)) is not None}
    if facing not in ("left", "right") or index not in boxes:
        return None
    head = boxes.pop(index)
    height, level = sizes(head)[1], {}
    for key, box in boxes.items():
        across, down = centres(box) - centres(head)
        if (across < 0) == (facing == "left") and 0.72 < sizes(box)[1] / height < 1.4:
            level[key] = abs(down) < 1.2 * height
    return next(iter(level)) if list(level.values()) == [True] else None
