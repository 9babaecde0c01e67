"""Tables of text as spreadsheets save them: with any separator, a title above the header, and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from kinescribe.errors import InputError

OPENING_LETTERS = 16_000
_OPENING_LINES = 30


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]


def read_lines(table: Path) -> list[str]:
    try:
        return table.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise InputError('is not UTF-8 text; save the table as "CSV UTF-8"') from error


def find_header(lines: Sequence[str], fits: Callable[[list[str]], object]) -> Header | None:
    """The first line whose cells fit, when it is cut at some separator."""
    for number, line in enumerate(lines[:_OPENING_LINES], 1):
        for separator in ",;\t|":
            (cells,) = csv.reader([line[:OPENING_LETTERS]], delimiter=separator, skipinitialspace=True)
            if fits(cells):
                return Header(number, separator, cells)
    return None


def words_in(heading: str) -> list[str]:
    """In lower case, however they are joined: `Start time`, `start_time` or `startTime`."""
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:100]).lower())


def rows_below(header: Header, lines: Sequence[str], has_margin: bool = False) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each with its first line's number. A row may be shorter than the header.

    A cell past the last heading is the rest of one that lacks its quotes, unless the table `has_margin`, for notes.
    """
    text = re.sub(rf'(?m)"[ ]+(?=[{header.separator}]|$)', '"', "\n".join(lines[header.line :]))
    rows = csv.reader(io.StringIO(text), delimiter=header.separator, skipinitialspace=True, strict=True)
    width = max(at for at, cell in enumerate(header.cells) if cell.strip() or has_margin) + 1
    line = header.line + 1
    try:
        for cells in rows:
            if "".join(cells[width:]).strip():
                fix = f"put quotes round a cell that holds {header.separator!r}"
                raise InputError(f"line {line} has more cells than the header; {fix}")
            if "".join(cells).strip() and cells != header.cells:  # tables joined end to end repeat it
                yield line, cells
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} has a quotation mark that doesn't enclose a whole cell; remove it") from error
