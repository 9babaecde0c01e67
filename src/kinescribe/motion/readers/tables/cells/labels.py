"""Columns of labels, which say which joint, person or trial a row belongs to."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kinescribe.motion.body.rig.names import roles_by_name
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.readers.tables.cells.columns import Header
from kinescribe.motion.readers.tables.cells.coordinates import opening_cells
from kinescribe.motion.readers.tables.cells.sheet import Sheet, is_missing

FEWEST_POINTS = 6


@dataclass(frozen=True)
class Labels:
    column: int
    codes: Array
    """For each row, its place in `names`."""
    names: list[str]
    """The labels in order of first use, as most often spelled. That of an empty cell is ""."""


def read_labels(sheet: Sheet, header: Header, columns: Sequence[int]) -> list[Labels]:
    return [
        _labels(column, *read) for column, read in zip(columns, sheet.texts(header.first_row, columns), strict=True)
    ]


def joint_column(sheet: Sheet, header: Header) -> int | None:
    """The column that names the joints, in a table with a row for each point."""
    if len(header.points) > 1:
        return None
    called = header.columns("joint")
    for column in [*called, *header.other_columns()]:
        if len(roles_by_name(opening_cells(sheet, header.first_row, column))) >= FEWEST_POINTS:
            return column
    # Of `id` and `name`, one may be the person's.
    varied = [column for column in called if len(set(opening_cells(sheet, header.first_row, column))) > 1]
    return next(iter([column for column in called if column in varied or not header.is_vague(column)] + called), None)


def combined(rows: int, columns: Sequence[Array]) -> Array:
    """One code for each combination of the columns' codes, numbered in order of first use."""
    codes = np.zeros(rows, int)
    for column in columns:
        _, firsts, codes = np.unique(codes * (column.max() + 1) + column, return_index=True, return_inverse=True)
        codes = np.argsort(np.argsort(firsts))[codes]
    return codes


def filled_down(values: Array, is_empty: Array) -> Array:
    """Fill empty cells from above, since a spreadsheet saves merged cells as a value and then blanks."""
    if is_empty[0] or is_empty.mean() < 0.5:
        return values
    return values[np.maximum.accumulate(np.arange(len(values)) * ~is_empty)]


def _labels(column: int, codes: Array, cells: list[str]) -> Labels:
    cells = ["" if is_missing(cell) else " ".join(cell.split()) for cell in cells]
    codes = filled_down(codes, np.array([not cell for cell in cells])[codes])
    uses, spellings = np.bincount(codes, minlength=len(cells)), dict[str, list[int]]()
    for code in np.flatnonzero(uses).tolist():
        spellings.setdefault(_key(cells[code]), []).append(code)
    places = np.zeros(len(cells), int)
    for place, alike in enumerate(spellings.values()):
        places[alike] = place
    return Labels(column, places[codes], [cells[max(alike, key=uses.__getitem__)] for alike in spellings.values()])


def _key(cell: str) -> str:
    """A label without its case and spacing, and with 1.0 as 1."""
    cell = re.sub(r"^(\d+)[.,]0+$", r"\1", unicodedata.normalize("NFKC", cell).casefold())
    return re.sub(r"(?<!\d)[ _]|[ _](?!\d)|(?<=[^\W\d])[.-]", "", cell)
