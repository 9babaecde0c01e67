"""Who turns, and to whom, from which way each head faces over time."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from kinescribe.film.boxes import Boxes, centres, sizes
from kinescribe.film.judge import FACINGS
from kinescribe.film.tracks import HeadTrack
from kinescribe.film.words.claims import OTHER, Claim
from kinescribe.film.words.moments import Moment

_SURE = 0.75
_CERTAIN = 0.93
"""A half-turned head drifts between the front and a side without moving, so facing us, and a turn, need this."""
_LONGEST_TURN = 1.8


class Facings(NamedTuple):
    times: Boxes
    chances: Boxes
    """For each time, one for each of FACINGS."""

    def throughout(self, start: float, end: float) -> str | None:
        within = self.chances[(self.times >= start) & (self.times <= end)]
        if len(within) < 2:
            return None
        facing, chance = FACINGS[within.mean(0).argmax()], within.mean(0).max()
        return facing if chance >= (_CERTAIN if facing == "front" else _SURE) else None


class _Held(NamedTuple):
    facing: str
    start: float
    end: float


def find_turns(index: int, facings: Mapping[int, Facings], tracks: Mapping[int, HeadTrack]) -> Iterator[Moment]:
    """`tracks` are those of the shot."""
    for before, after in pairwise(_held(facings[index])):
        if before.facing == after.facing or after.start - before.end > _LONGEST_TURN:
            continue
        other = faced(index, after.facing, after.start, facings, tracks)
        if other is not None:
            predicate = f"turn to {OTHER}"
        elif after.facing == "back":
            predicate = "turn away from us"
        elif before.facing == "back":
            predicate = "turn round"
        else:
            predicate = "turn toward us" if after.facing == "front" else f"turn to our {after.facing}"
        claim = Claim(predicate, gist=facing_words(after.facing, other))
        yield Moment(before.end, min(after.end, after.start + 1), "change", [claim], index, other)


def facing_words(facing: str, other: int | None) -> str:
    if other is not None:
        return f"face {OTHER}"
    return {"front": "face us", "back": "face away from us"}.get(facing, f"look to our {facing}")


def faced(
    index: int, facing: str | None, time: float, facings: Mapping[int, Facings], tracks: Mapping[int, HeadTrack]
) -> int | None:
    """The one person on that side who is level and as far from the camera, unless both watch something beyond."""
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
