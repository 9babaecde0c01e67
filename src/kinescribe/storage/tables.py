"""Tables of text as spreadsheets save them: with any separator, a title above the header, and empty rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kinescribe.errors import InputError
from kinescribe.storage.text_files import read_text

OPENING_LETTERS = 16_000
_OPENING_LINES = 30
SEPARATORS = ",;\t|"
Rows = list[list[str]]


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]


def read_lines(table: Path) -> list[str]:
    return read_text(table).split("\n")


def cells_of(line: str, separator: str) -> list[str]:
    """Split a line into cells. A space as the separator stands for any run of blanks."""
    if separator == " ":
        return line.split()
    if '"' not in line:
        return line.rstrip("\n").split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"is not a table ({error}); save it as CSV") from error


def sniff(lines: Sequence[str], score: Callable[[Rows], Any]) -> tuple[str, Rows]:
    """The separator under which a table's opening lines score best, and the rows that it cuts them into."""
    cuts = ((separator, [cells_of(line, separator) for line in lines]) for separator in SEPARATORS)
    return max(cuts, key=lambda cut: score(cut[1]))


def find_header(lines: Sequence[str], fits: Callable[[list[str]], object]) -> Header | None:
    """The first line whose cells fit, when it is cut at some separator."""

    def place(rows: Rows) -> int:
        return next((at for at, cells in enumerate(rows) if fits([cell.lstrip(" ") for cell in cells])), len(rows))

    separator, rows = sniff([line[:OPENING_LETTERS] for line in lines[:_OPENING_LINES]], lambda rows: -place(rows))
    at = place(rows)
    return Header(at + 1, separator, [cell.lstrip(" ") for cell in rows[at]]) if at < len(rows) else None


def words_in(heading: str) -> list[str]:
    """A heading's words in lower case, however they are joined: `Start time`, `start_time` or `startTime`."""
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
