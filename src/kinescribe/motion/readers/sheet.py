"""Rows of numbers under a header, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.joints import Array
from kinescribe.motion.limits import MAX_JOINTS, check_count
from kinescribe.motion.readers import EXPORT_AGAIN

_SEPARATORS = (";", "\t", ",", "|", " ")
_NUMBER = re.compile(r"\s*([-+\u2212]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan)\s*", re.IGNORECASE)
_MISSING = {"", "na", "n/a", "#n/a", "none", "null", "-", "<na>"}
_OPENING_ROWS, _ROWS_AT_ONCE = 100, 4096
_LONGEST_LINE = 2_000_000


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    opening: list[list[str]]
    """The first rows that aren't empty."""

    @classmethod
    def open(cls, path: Path) -> "Sheet":
        options = [
            cls(path, mark, [row for _, row in islice(_rows(path, mark), _OPENING_ROWS)]) for mark in _SEPARATORS
        ]
        # The right separator cuts out the most numbers; but commas also cut "0,5 0,6" into some.
        return max(
            options, key=lambda sheet: (_share_of_numbers(sheet.opening), max(map(len, sheet.opening), default=0))
        )

    def read(
        self, first_row: int, numbers: Sequence[int], texts: Sequence[int], width: int, most_rows: int | None = None
    ) -> tuple[Array, Array]:
        """Those columns, from that row on. Empty cells are NaN."""
        blocks, labels = [np.empty((0, len(numbers)))], []
        rows = islice(_rows(self.path, self.separator), first_row, most_rows)
        heading = self.opening[first_row - 1] if first_row else None
        needed, shortest = max([*numbers, *texts]) + 1, width
        while block := list(islice(rows, _ROWS_AT_ONCE)):
            block = [(line, row) for line, row in block if row != heading]  # files joined end to end repeat it
            for line, row in block:
                self._check_width(line, row, width)
                ends_short, shortest = len(row) < min(shortest, needed), min(shortest, len(row))
                row += [""] * (width - len(row))
            labels += [[row[column].strip() for column in texts] for _, row in block]
            blocks.append(np.array([_numbers(line, [row[at] for at in numbers]) for line, row in block], ndmin=2))
        if labels and ends_short and not self._ends_its_line():
            raise InputError(f"is cut off in its last row; {EXPORT_AGAIN}")
        values = np.concatenate([block for block in blocks if block.shape[1] == len(numbers)])
        return values, np.array(labels, str).reshape(len(values), len(texts))

    def _check_width(self, line: int, row: list[str], width: int) -> None:
        if any(cell.strip() for cell in row[width:]):
            raise InputError(f"has {len(row)} cells in line {line} for {width} columns; {EXPORT_AGAIN}")
        if self.separator == " " and 2 < len(row) < width:
            raise InputError(f"has {len(row)} values in line {line} for {width} columns; {EXPORT_AGAIN}")

    def _ends_its_line(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(-1, 2)
            return file.read() in b"\r\n"


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell))


def is_data(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if cell.strip().lower() not in _MISSING]
    return bool(cells) and sum(map(is_number, cells)) >= len(cells) / 2


def _share_of_numbers(rows: list[list[str]]) -> float:
    """Of the last rows' characters, those in cells that are numbers; a row that wasn't cut at all has none."""
    cells = [cell for row in rows[-20:] if len(row) > 1 for cell in row[:300]]
    return sum(len(cell.strip()) for cell in cells if is_number(cell)) / max(
        sum(map(len, chain(*(row[:300] for row in rows[-20:])))), 1
    )


def _lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while line := file.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE or "\0" in line.rstrip("\0\n"):
                raise NotMotionError("is not a table in UTF-8 text; save it as CSV UTF-8")
            yield line.rstrip("\0\x1a")


def _rows(path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each with its line number."""
    for number, line in enumerate(_lines(path), 1):
        if separator == " ":
            row = line.split()
        elif '"' in line:
            try:
                row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise NotMotionError(f"is not a table ({error}); save it as CSV UTF-8") from error
        else:
            row = line.rstrip("\n").split(separator)
        check_count(len(row), 10 * MAX_JOINTS, "columns", "export the body's joints alone")
        if any(cell.strip() for cell in row):
            yield number, row


def _numbers(line: int, cells: list[str]) -> list[float]:
    try:
        return list(map(float, cells))
    except ValueError:
        _refuse_thousands(line, [cell.strip() for cell in cells])
        return [_number(line, cell.strip()) for cell in cells]


def _number(line: int, cell: str) -> float:
    try:
        return np.nan if cell.lower() in _MISSING else float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        raise InputError(f"has {cell[:30]!r} in line {line}, where a plain number belongs; correct that cell") from None


def _refuse_thousands(line: int, cells: list[str]) -> None:
    """Beside 0.5, or beside several such as 750, the comma of 1,250 is no decimal mark."""
    commas = [cell for cell in cells if "," in cell]
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        hundreds = sum(bool(re.fullmatch(r"-?\d{3}", cell)) for cell in cells)
        if hundreds > 2 or any("." in cell for cell in cells):
            raise InputError(f"has {commas[0]} in line {line}, where the comma may mark thousands; save it without")
