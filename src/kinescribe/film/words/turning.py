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


class Held(NamedTuple):
    facing: str
    start: float
    end: float


def held_facings(times: Boxes, chances: Boxes) -> list[Held]:
    """Stretches in which at least two frames running are sure of one facing."""
    facings = [FACINGS[row.argmax()] if row.max() >= _SURE else "" for row in chances]
    held = []
    for facing, run in groupby(zip(facings, times.tolist(), strict=True), lambda pair: pair[0]):
        seen = [time for _, time in run]
        if facing and len(seen) > 1:
            held.append(Held(facing, seen[0], seen[-1]))
    return held


def find_turns(index: int, held: list[Held], tracks: Mapping[int, HeadTrack]) -> Iterator[Moment]:
    for before, after in pairwise(held):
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
        yield Moment(before.end, min(after.end, after.start + 1), "change", [Claim(predicate)], index, other)


def facing_throughout(held: list[Held], start: float, end: float) -> str | None:
    shares = dict.fromkeys(FACINGS, 0.0)
    for facing, first, last in held:
        shares[facing] += max(min(last, end) - max(first, start), 0) / (end - start)
    return next((facing for facing, share in shares.items() if share >= 0.6), None)


def faced(index: int, facing: str, time: float, tracks: Mapping[int, HeadTrack]) -> int | None:
    """The one person on that side who is about as far from the camera, and about level."""
    if facing not in ("left", "right"):
        return None
    boxes = {
        key: track.boxes[abs(track.times - time).argmin()]
        for key, track in tracks.items()
        if abs(track.times - time).min() < 0.4
    }
    head, there = boxes.pop(index, None), []
    for key, box in boxes.items() if head is not None else ():
        assert head is not None
        (across, down), height = centres(box) - centres(head), sizes(head)[1]
        if (across < 0) == (facing == "left") and 0.72 < sizes(box)[1] / height < 1.4:
            there.append((key, abs(down) < 1.2 * height))
    return there[0][0] if len(there) == 1 and there[0][1] else None
