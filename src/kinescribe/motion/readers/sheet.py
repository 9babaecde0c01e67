"""Rows of numbers under a header, as programs and spreadsheets save them."""

import csv
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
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
_OPENING_ROWS, _ROWS_AT_ONCE = 100, 1024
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
            cls(path, mark, [row for _, row in islice(_rows(enumerate(_lines(path), 1), mark), _OPENING_ROWS)])
            for mark in _SEPARATORS
        ]
        # The right separator cuts out the most numbers; but commas also cut "0,5 0,6" into some.
        return max(
            options, key=lambda sheet: (_share_of_numbers(sheet.opening), max(map(len, sheet.opening), default=0))
        )

    def read(
        self,
        first_row: int,
        numbers: Sequence[int | None],
        texts: Sequence[int],
        width: int,
        most_rows: int | None = None,
    ) -> tuple[Array, Array]:
        """Those columns, from that row on. Empty cells are NaN, and so is a column of None."""
        present = {place: column for place, column in enumerate(numbers) if column is not None}
        columns, values, labels, count = list(present.values()), bytearray(), [], 0
        lines = enumerate(_lines(self.path), 1)
        deque(islice(_rows(lines, self.separator), first_row), maxlen=0)
        heading = self.opening[first_row - 1] if first_row else None
        needed, shortest, ends_short = max([*columns, *texts]) + 1, width, False
        rest = islice(lines, most_rows and most_rows - first_row)
        while block := list(islice(rest, _ROWS_AT_ONCE)):
            text = [line for _, line in block if not line.isspace()]
            # Files joined end to end repeat the heading.
            is_simple = not texts and not (heading and self.separator.join(heading) in map(_without_end, text))
            found = self._plain_numbers(text, columns, range(needed, width + 1)) if is_simple else None
            if found is not None:
                ends_short, shortest = False, min(shortest, len(_cells(text[0], self.separator)))
            else:
                rows = [(line, row) for line, row in _rows(block, self.separator) if row != heading]
                for line, row in rows:
                    self._check_width(line, row, width)
                    ends_short, shortest = len(row) < min(shortest, needed), min(shortest, len(row))
                    row += [""] * (width - len(row))
                labels += [sys.intern(row[column].strip()) for _, row in rows for column in texts]
                found = np.array([_numbers(line, [row[at] for at in columns]) for line, row in rows])
            table = np.full((len(found), len(numbers)), np.nan)
            table[:, list(present)] = found.reshape(len(found), len(columns))
            values += table.tobytes()  # which grows in place, where joining blocks would double the memory
            count += len(table)
        if ends_short and not self._ends_its_line():
            raise InputError(f"is cut off in its last row; {EXPORT_AGAIN}")
        return np.frombuffer(values).reshape(count, len(numbers)), np.array(labels, object).reshape(count, len(texts))

    def _plain_numbers(self, lines: list[str], columns: list[int], widths: range) -> Array | None:
        """The quick way, for rows of one width whose cells are plain numbers or empty. Otherwise None."""
        mark, text = self.separator, "".join(lines)
        if not text.strip() or '"' in text or (mark != " " and len({line.count(mark) for line in lines}) > 1):
            return None
        cells = len(_cells(lines[0], mark))
        if cells not in (widths[-1:] if mark == " " else widths):
            return None
        try:
            if mark == " ":
                return np.loadtxt(lines, comments=None, ndmin=2)[:, columns]
            for empty in (mark + mark, mark + mark, mark + "\n"):
                text = text.replace(empty, "nan".join(empty))
            found = np.loadtxt(text.split("\n"), comments=None, delimiter=mark, usecols=columns, ndmin=2)
        except ValueError:
            return None
        return None if np.isnan(found).all(axis=1).any() else found  # such a row may be an empty one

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


def as_number(cell: str) -> float:
    """With either decimal mark, and either minus sign."""
    return float(cell.replace(",", ".").replace("\u2212", "-"))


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


def _without_end(line: str) -> str:
    return line.rstrip("\n")


def _rows(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Those that aren't empty, each with its line number."""
    for number, line in lines:
        row = _cells(line, separator)
        check_count(len(row), 10 * MAX_JOINTS, "columns", "export the body's joints alone")
        if any(cell.strip() for cell in row):
            yield number, row


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if '"' not in line:
        return _without_end(line).split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise NotMotionError(f"is not a table ({error}); save it as CSV UTF-8") from error


def _numbers(line: int, cells: list[str]) -> list[float]:
    try:
        return list(map(float, cells))
    except ValueError:
        _refuse_thousands(line, [cell.strip() for cell in cells])
        return [_number(line, cell.strip()) for cell in cells]


def _number(line: int, cell: str) -> float:
    try:
        return np.nan if cell.lower() in _MISSING else as_number(cell)
    except ValueError:
        raise InputError(f"has {cell[:30]!r} in line {line}, where a plain number belongs; correct that cell") from None


def _refuse_thousands(line: int, cells: list[str]) -> None:
    """Beside 0.5, or beside several such as 750, the comma of 1,250 is no decimal mark."""
    commas = [cell for cell in cells if "," in cell]
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        hundreds = sum(bool(re.fullmatch(r"-?\d{3}", cell)) for cell in cells)
        if hundreds > 2 or any("." in cell for cell in cells):
            raise InputError(f"has {commas[0]} in line {line}, where the comma may mark thousands; save it without")
