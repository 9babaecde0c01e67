"""Rows of numbers under a header, as programs and spreadsheets save them."""

import re
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from kinescribe.errors import InputError, NotMotionError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_JOINTS, check_count
from kinescribe.motion.readers import EXPORT_AGAIN
from kinescribe.storage.tables import SEPARATORS, cells_of, sniff
from kinescribe.storage.text_files import open_text

_BLANK = SEPARATORS + " \n"
_NUMBER = re.compile(r"\s*([-+\u2212]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan)\s*", re.IGNORECASE)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?P<mark>[.,'\s])\d{3}(?!(?P=mark))[.,]\d+")
_MISSING = {"", "na", "n/a", "#n/a", "none", "null", "-", "<na>", "nat"}
_WINDOWS_NAN = re.compile(r"-?(nan\(\w*\)|1\.#(ind|inf|qnan)0*)")
_OPENING_ROWS, _ROWS_AT_ONCE = 100, 1024
_LONGEST_LINE = 2_000_000


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    opening: list[list[str]]
    """The first rows that aren't empty."""
    span: tuple[int, int | None] = (0, None)
    """The file's lines that this sheet covers, as a slice."""

    @classmethod
    def open(cls, path: Path) -> "Sheet":
        lines = list(islice((line for line in _lines(path) if line.strip(_BLANK)), _OPENING_ROWS))
        # The right separator cuts out the most numbers; but commas also cut "0,5 0,6" into some.
        best, rows = sniff(lines, lambda rows: (_share_of_numbers(rows), max(map(len, rows), default=0)))
        share, by_spaces = _share_of_numbers(rows), _share_of_numbers([line.split() for line in lines])
        # Spaces come last, since they hide empty cells and cut names in two.
        if by_spaces > share and (not share or _has_numbers_run_together(rows)):
            best = " "
        return cls(path, best, []).part(0)

    def part(self, start: int, stop: int | None = None) -> "Sheet":
        """The file's lines after line number `start`, up to and including line `stop`."""
        sheet = replace(self, span=(start, stop))
        return replace(sheet, opening=[row for _, row in islice(sheet.rows(), _OPENING_ROWS)])

    def lines(self) -> Iterator[tuple[int, str]]:
        """The sheet's lines, each with its number."""
        return islice(enumerate(_lines(self.path), 1), *self.span)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that aren't empty, each with its line number."""
        return _rows(self.lines(), self.separator)

    def numbers(
        self,
        first_row: int,
        wanted: Sequence[int | None],
        width: int,
        most_rows: int | None = None,
        spare: bool = False,
    ) -> Array:
        """The `wanted` columns as numbers, from `first_row` on. Empty cells are NaN, and so is a column of None.

        With `spare`, a row may hold more points after those columns.
        """
        present = {place: column for place, column in enumerate(wanted) if column is not None}
        columns, values, count = list(present.values()), bytearray(), 0
        lines, heading = self._after(first_row)
        needed, shortest, ends_short = max(columns) + 1, width, False
        rest = islice(lines, most_rows and most_rows - first_row)
        while block := list(islice(rest, _ROWS_AT_ONCE)):
            text = [line for _, line in block if not line.isspace()]
            is_simple = not (heading and self.separator.join(heading) in (line.rstrip("\n") for line in text))
            found = self._plain_numbers(text, columns, range(needed, width + 1)) if is_simple else None
            if found is not None:
                ends_short, shortest = False, min(shortest, len(cells_of(text[0], self.separator)))
            else:
                rows = [(line, row) for line, row in _rows(block, self.separator) if row != heading]
                for line, row in rows:
                    self._check_width(line, row, width, needed if spare else None)
                    ends_short, shortest = len(row) < min(shortest, needed), min(shortest, len(row))
                    row += [""] * (width - len(row))
                found = np.array([_numbers(line, [row[at] for at in columns]) for line, row in rows])
            table = np.full((len(found), len(wanted)), np.nan)
            table[:, list(present)] = found.reshape(len(found), len(columns))
            values += table.tobytes()  # which grows in place, where joining blocks would double the memory
            count += len(table)
        if ends_short and self.span[1] is None and not self._ends_its_line():
            raise InputError(f"is cut off in its last row; {EXPORT_AGAIN}")
        return np.frombuffer(values).reshape(count, len(wanted))

    def texts(self, first_row: int, columns: Sequence[int]) -> list[tuple[Array, list[str]]]:
        """For each column: a code for each row, and the distinct cells that the codes stand for."""
        if not columns:
            return []
        lines, heading = self._after(first_row)
        found = [(column, array("i"), dict[str, int]()) for column in columns]
        for _, row in _rows(lines, self.separator):
            if row != heading:
                for column, codes, cells in found:
                    codes.append(cells.setdefault(row[column] if column < len(row) else "", len(cells)))
        return [(np.array(codes, int), list(cells)) for _, codes, cells in found]

    def _after(self, rows: int) -> tuple[Iterator[tuple[int, str]], list[str] | None]:
        """The lines after so many rows, and the last of those rows, which files joined end to end repeat."""
        lines = self.lines()
        deque(islice(_rows(lines, self.separator), rows), maxlen=0)
        return lines, self.opening[rows - 1] if rows else None

    def _plain_numbers(self, lines: list[str], columns: list[int], widths: range) -> Array | None:
        """The quick way, for rows of one width whose cells are plain numbers or empty. Otherwise None."""
        mark, text = self.separator, "".join(lines)
        if not text.strip() or '"' in text or (mark != " " and len({line.count(mark) for line in lines}) > 1):
            return None
        cells = len(cells_of(lines[0], mark))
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

    def _check_width(self, line: int, row: list[str], width: int, spare_from: int | None) -> None:
        filled = filled_width(row) if len(row) > width else len(row)
        if filled > width and not (spare_from and sum(bool(cell.strip()) for cell in row[spare_from:]) % 3 == 0):
            fix = "remove the extra cells, or name their columns in the header"
            raise InputError(f"has {filled} cells in line {line} for {width} columns; {fix}")
        if self.separator == " " and 2 < filled < width:
            fix = "write NaN for each missing one, or separate them with tabs"
            raise InputError(f"has {filled} values in line {line} for {width} columns; {fix}")

    def _ends_its_line(self) -> bool:
        with self.path.open("rb") as file:
            file.seek(-1, 2)
            return file.read() in b"\r\n"


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell))


def as_number(cell: str) -> float:
    """A number written with either decimal mark, and either minus sign."""
    return float(cell.replace(",", ".").replace("\u2212", "-"))


def number_in(cell: str) -> float | None:
    return as_number(cell) if is_number(cell) and cell.strip().lower() != "nan" else None


def is_grouped(cell: str) -> bool:
    """Whether it is a number with a mark between its thousands, such as 1,250.5 or 1 250,5."""
    return bool(_GROUPED.fullmatch(cell.strip()))


def is_missing(cell: str) -> bool:
    cell = cell.strip().lower()
    return cell in _MISSING or (cell.startswith(("-", "1.#", "nan(")) and bool(_WINDOWS_NAN.fullmatch(cell)))


def is_data(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if not is_missing(cell)]
    return bool(cells) and sum(map(is_number, cells)) >= len(cells) / 2


def filled_width(row: Sequence[str]) -> int:
    """The row's width without the empty cells at its end."""
    return next((width for width in range(len(row), 0, -1) if row[width - 1].strip()), 0)


def _share_of_numbers(rows: list[list[str]]) -> float:
    """The share of the last rows' characters that lie in numeric cells. An uncut row has none."""
    rows = [[cell.strip() for cell in row[:300]] for row in rows[-20:]]
    in_numbers = sum(len(cell) for row in rows if len(row) > 1 for cell in row if is_number(cell))
    return in_numbers / max(sum(map(len, chain(*rows))), 1)


def _has_numbers_run_together(rows: list[list[str]]) -> bool:
    cells = (cell.split() for row in rows[-20:] for cell in row[:300] if not is_grouped(cell))
    return any(sum(map(is_number, words)) > 1 and is_data(words) for words in cells)


def _lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        while line := file.readline(_LONGEST_LINE):
            if len(line) == _LONGEST_LINE or "\0" in line.rstrip("\0\n"):
                raise NotMotionError("is not a table in text; save it as CSV")
            yield line.rstrip("\0\x1a")


def _rows(lines: Iterable[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        row = cells_of(line, separator)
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
        return np.nan if is_missing(cell) else as_number(cell)
    except ValueError:
        fix = "save the numbers with no mark between thousands" if is_grouped(cell) else "correct that cell"
        raise InputError(f"has {cell[:30]!r} in line {line}, where a plain number belongs; {fix}") from None


def _refuse_thousands(line: int, cells: list[str]) -> None:
    """Refuse a cell such as 1,250 beside 0.5 or several such as 750, where the comma may mark thousands."""
    commas = [cell for cell in cells if "," in cell]
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas):
        hundreds = sum(bool(re.fullmatch(r"-?\d{3}", cell)) for cell in cells)
        if hundreds > 2 or any("." in cell for cell in cells):
            raise InputError(f"has {commas[0]} in line {line}, where the comma may mark thousands; save it without")
