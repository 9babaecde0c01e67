"""The user's own folder: its rows, from a table or from corrected descriptions, and the body that each is about."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NoRateError, reading, some_of
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.body.cutting import SHORTEST_SECONDS, seconds_of
from kinescribe.motion.body.skeletons import Skeletons
from kinescribe.motion.clip_choice import by_clip, clip_called, listing
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given, companions, read_takes
from kinescribe.storage.training_data import NONE_CORRECTED, corrected_in
from kinescribe.training.motion.datasets.common.example import Skips
from kinescribe.training.motion.datasets.own.cues import rows_of
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.datasets.own.table import read_table, table_of

ROUNDING_SECONDS = 0.1  # an end may lie so far past the take's


@dataclass(frozen=True)
class OwnData:
    path: Path
    """The path that errors name: the table, if there is one."""
    rows: list[Row]
    notes: list[str]

    @classmethod
    def read(cls, place: Path) -> "OwnData":
        """Read a table, a description, or a folder that holds either or both. No motion is read."""
        table, skips = table_of(place), Skips()
        rows, unread = read_table(table) if table else ([], [])
        corrected, notes = corrected_in(place, "motion")
        for one in corrected:
            rows += rows_of(one, one.path.relative_to(place).as_posix() if place.is_dir() else place.name, skips)
        notes += [f"ignored the columns {', '.join(map(repr, unread))}"] * bool(unread) + skips.notes()
        if not rows:
            raise InputError(NONE_CORRECTED + "".join(f" ({note})" for note in notes), place)
        return cls(table or place, rows, notes)

    def takes(self) -> list[Path]:
        """Every motion file that the rows lead to, which no output may replace."""
        files, others = list(dict.fromkeys(row.file for row in self.rows)), []
        for file in files:
            with reading(file):
                others += companions(file)
        return [*files, *others]


def body_of(row: Row, given: Given | None = None, mapping: Mapping[str, str] | None = None) -> Body:
    """The row's whole take, uncut: its clip and its performer, where the file holds several."""
    with reading(row.file):
        return body_in(takes_of(row, given or Given()), row, mapping or {})


def stretch_of(row: Row, body: Body) -> tuple[float, float]:
    """The row's seconds in its take. The error for one outside it names no file: call this in `reading(table)`."""
    seconds = seconds_of(body)
    start, end = row.start or 0.0, row.end or seconds
    if end > seconds + ROUNDING_SECONDS or (start and start > seconds - SHORTEST_SECONDS):
        raise InputError(
            f"{row.place} has a time of {max(start, row.end or 0):g} s, but {row.file.name} lasts {seconds:.2f} s; "
            "give seconds from the take's first frame"
        )
    return start, min(end, seconds)


def takes_of(row: Row, given: Given) -> list[Take]:
    """The takes in the row's file. A description's are read at the rate that it was described at."""
    if row.review is None:
        return read_takes(row.file, given)
    with suppress(NoRateError):
        takes = read_takes(row.file, replace(given, fps=None))
        if any(math.isclose(take.fps, row.review.fps, rel_tol=1e-4) for take in takes):
            return takes
    return read_takes(row.file, replace(given, fps=row.review.fps))


@np.errstate(all="ignore")  # damaged numbers become NaN, which is dealt with
def body_in(takes: list[Take], row: Row, mapping: Mapping[str, str]) -> Body:
    performers, _ = Skeletons(takes, mapping).performers_in(_clip_in(takes, row))
    if len(performers) == 1:
        return performers[0].body
    for number, one in enumerate(performers, 1):
        if row.performer and row.performer.casefold() in (f"p{number}", (one.take.performer or "").casefold()):
            return one.body
    names = some_of([one.take.performer or f"p{number}" for number, one in enumerate(performers, 1)])
    raise InputError(f"holds several performers ({names}); name one in {_cell(row, 'performer')}")


def _clip_in(takes: list[Take], row: Row) -> list[Take]:
    clips = by_clip(takes)
    if None in clips or (len(clips) == 1 and not row.clip):
        return next(iter(clips.values()))
    name = clip_called(row.clip or "", clips)
    if name is None:
        raise InputError(f"holds the clips {listing(clips)}; name one in {_cell(row, 'clip')}")
    return clips[name]


def _cell(row: Row, column: str) -> str:
    return row.place if row.review else f"the {column} column of {row.place}"
