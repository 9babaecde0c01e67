"""Which of a table's columns tell its people apart, and which its trials."""

from dataclasses import dataclass, replace

import numpy as np

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.tables.cells.columns import Header, is_called
from kinescribe.motion.readers.tables.cells.coordinates import Points, opening_cells
from kinescribe.motion.readers.tables.cells.labels import FEWEST_POINTS, Labels, combined, read_labels
from kinescribe.motion.readers.tables.cells.sheet import Sheet
from kinescribe.motion.readers.tables.clashes import Clashes, body_size, clashes_in

_FEWEST_FRAMES = 3
"""The fewest in an average group. A column that makes smaller groups only numbers rows or frames."""
_MOST_COLUMNS_TRIED, _MOST_COLUMNS_GUESSED = 16, 3
_STRAY_SHARE = 0.02


@dataclass(frozen=True)
class Grouping:
    rows: Points
    """The rows, without their frame numbers if those don't order them."""
    people: list[Labels]
    clips: list[Labels]
    notes: list[str]


def grouping_of(sheet: Sheet, header: Header, rows: Points, joints: Labels | None) -> Grouping:
    """Group the rows by the columns whose headings say so, and then by any others that resolve clashes."""
    table = _Table(header, rows, joints)
    others = [column for column in header.other_columns() if not (joints and column == joints.column)]
    named = [column for column in others if _kind_by_heading(header, column) in ("person", "clip")]
    keys: list[Labels] = []
    for labels in read_labels(sheet, header, named):
        keys += [labels] * table.splits(keys, labels)
    guessed: list[Labels] = []
    if table.clashes(keys):
        unnamed = [column for column in others if column not in named and _may_label(sheet, header, column)]
        unnamed.sort(key=lambda column: _kind_by_heading(header, column) is None)
        guessed = _settling(table, keys, read_labels(sheet, header, unnamed[:_MOST_COLUMNS_TRIED]))
    if table.clashes(keys + guessed) and rows.frames is not None and rows.times is not None:
        by_time = _Table(header, replace(rows, frames=None), joints)  # a counter may start again as time goes on
        table = table if by_time.clashes(keys + guessed) else by_time
    people = [labels for labels in keys if _kind_by_heading(header, labels.column) == "person"]
    clips = [labels for labels in keys if _kind_by_heading(header, labels.column) == "clip"]
    notes = _notes_on(table.clashes(keys + guessed), table)
    for labels in guessed:
        are_people = _are_people(table, labels, people, clips)
        (people if are_people else clips).append(labels)
        notes.append(
            f"{'people' if are_people else 'clips'} told apart by the column {header.cells[labels.column].strip()!r}"
        )
    return Grouping(table.rows, people, clips, notes)


class _Table:
    def __init__(self, header: Header, rows: Points, joints: Labels | None) -> None:
        self.header, self.rows, self.count = header, rows, len(rows.values)
        self.joints = joints.codes if joints else np.zeros(self.count, int)
        self.stamps = rows.times if rows.frames is None else rows.frames
        self.size = body_size(rows.values, self.joints)

    def series(self, keys: list[Labels]) -> Array:
        return combined(self.count, [self.joints, *(labels.codes for labels in keys)])

    def clashes(self, keys: list[Labels]) -> Clashes:
        return clashes_in(self.rows.values, self.series(keys), self.stamps, self.rows.frames is not None, self.size)

    def splits(self, keys: list[Labels], labels: Labels) -> bool:
        """Whether the labels make more groups than the keys alone, each still a body over some frames."""
        before, groups = (combined(self.count, [one.codes for one in own]).max() + 1 for own in (keys, [*keys, labels]))
        series, points = self.series([*keys, labels]).max() + 1, min(self.joints.max() + 1, FEWEST_POINTS)
        return bool(before < groups and groups * points <= series <= self.count / _FEWEST_FRAMES)


def _kind_by_heading(header: Header, column: int) -> str | None:
    return next((kind for kind in ("person", "clip", "part") if is_called(header.cells[column], kind)), None)


def _may_label(sheet: Sheet, header: Header, column: int) -> bool:
    cells = opening_cells(sheet, header.first_row, column)
    is_stamp = is_called(header.cells[column], "frame", "time")
    return not is_stamp and 0 < len(set(cells)) <= len(cells) / 2


def _settling(table: _Table, keys: list[Labels], options: list[Labels]) -> list[Labels]:
    """The fewest of the options that leave the fewest clashes."""
    chosen: list[Labels] = []
    left = len(table.clashes(keys))
    for _ in range(_MOST_COLUMNS_GUESSED):
        useful = [one for one in options if left and table.splits(keys + chosen, one)]
        scores = [(len(table.clashes([*keys, *chosen, one])), len(one.names)) for one in useful]
        if not scores or min(scores)[0] > 0.9 * left:
            break
        chosen.append(useful[scores.index(min(scores))])
        left = min(scores)[0]
    for labels in list(chosen):
        rest = [one for one in chosen if one is not labels]
        chosen = rest if len(table.clashes(keys + rest)) <= left else chosen
    return chosen


def _are_people(table: _Table, labels: Labels, people: list[Labels], clips: list[Labels]) -> bool:
    """Whether the labels are people, whose rows alternate. Blocks are trials, unless trials are known already."""
    if _kind_by_heading(table.header, labels.column) == "part" or is_called(labels.names[0], "clip"):
        return False
    series = table.series(people + clips)
    order = np.argsort(series, kind="stable")
    changes = np.sum((np.diff(labels.codes[order]) != 0) & (np.diff(series[order]) == 0))
    return changes > 2 * table.series([*people, *clips, labels]).max() or bool(clips and not people)


def _notes_on(left: Clashes, table: _Table) -> list[str]:
    """Note a few clashing rows, which are dropped. Refuse many, since they are somebody's motion."""
    fix = "add a column called person or trial to tell them apart"
    if left.repeats > _STRAY_SHARE * table.count and left.differing > _STRAY_SHARE * table.count:
        raise InputError(f"has several different rows for one frame; {fix}")
    if left.in_turn:
        raise InputError(f"has rows that go back and forth between different bodies; {fix}")
    dropped = f"{left.differing} rows that repeat" if left.differing > 1 else "1 row that repeats"
    return [f"ignored {dropped} a frame with other values"] * bool(left.differing)
