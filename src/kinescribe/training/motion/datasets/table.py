"""The user's table of sentences, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kinescribe.errors import InputError, reading
from kinescribe.motion.readers.sheet import is_number
from kinescribe.training.motion.datasets.cutting import SHORTEST_SECONDS
from kinescribe.training.motion.datasets.example import Split
from kinescribe.training.motion.datasets.finder import Finder
from kinescribe.training.motion.datasets.skips import some_of

MAX_MEGABYTES = 50
MAX_WORDS = 200
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
HEADER = "file,sentence,start,end"

_OPENING_LINES, _OPENING_LETTERS = 30, 16_000
# Where a table has several of a column's names, the earliest here counts.
_NAMES = {
    "file": "file filename filepath motionfile path take takename motion animation recording bvh name clip",
    "sentence": "sentence caption text description annotation",
    "start": "start begin starting tstart from onset in",
    "end": "end stop ending tend to finish offset out",
    "action": "action label move",
    "performer": "performer actor subject participant person",
    "split": "split set subset partition",
    "clip": "clip clipname",
}
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "val", "valid", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,4}):([0-5]?\d(?:[.,]\d+)?)")


@dataclass(frozen=True)
class Row:
    file: Path
    """It exists."""
    sentence: str
    start: float | None
    end: float | None
    """Seconds. Either may be absent: from the take's beginning, or to its end."""
    action: str | None
    performer: str | None
    split: Split | None
    clip: str | None
    line: int

    @property
    def is_timed(self) -> bool:
        return self.start is not None or self.end is not None


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    cells: list[str]
    columns: dict[str, list[int]]


def tables_in(folder: Path) -> list[Path]:
    """The files that have a header of files and sentences. Tables of motion have none."""
    files = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]
    return [path for path in files if path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and _header_of(path)]


def table_of(folder: Path) -> Path:
    """The folder's table of sentences; or `folder` itself, if it is a file."""
    with reading(folder):
        tables = [folder] if folder.is_file() else tables_in(folder)
        if not tables:
            raise InputError(f"has no table of sentences; add a CSV file that starts with the line: {HEADER}")
        if len(tables) > 1:
            names = some_of([table.name for table in tables])
            raise InputError(f"has several tables of sentences ({names}); name one of them in place of the folder")
        return tables[0]


def read_rows(folder: Path) -> list[Row]:
    """A row for each sentence. No motion is read, so times aren't checked against it."""
    table = table_of(folder)
    with reading(table):
        lines = _lines(table)
        header = _find_header(lines)
        if header is None:
            raise InputError(f"has no header; start the table with the line: {HEADER}")
        _check_time_columns(header)
        finder, rows = Finder(table), []
        for line, cells in _below(header, lines):
            try:
                rows += _rows_of(line, cells, header, finder)
            except InputError as error:
                raise InputError(f"line {line} {error.cause}") from error
        if not rows:
            raise InputError("has no sentences; add a row for each, under the header")
        return rows


def unread_columns(table: Path) -> list[str]:
    header = _header_of(table)
    read = {at for places in header.columns.values() for at in places} if header else set()
    return [cell.strip() for at, cell in enumerate(header.cells if header else []) if at not in read and cell.strip()]


def _header_of(path: Path) -> _Header | None:
    """It is found in another encoding too, so that reading the table can say what is wrong."""
    with reading(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        return _find_header(file.read(_OPENING_LETTERS).replace("\0", "").split("\n"))


def _lines(table: Path) -> list[str]:
    if table.stat().st_size > MAX_MEGABYTES * 10**6:
        raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; give the CSV file of sentences")
    try:
        return io.StringIO(table.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        raise InputError('is not UTF-8 text; save the table as "CSV UTF-8"') from error


def _find_header(lines: list[str]) -> _Header | None:
    for number, line in enumerate(lines[:_OPENING_LINES], 1):
        for separator in ",;\t|":
            (cells,) = csv.reader([line[:_OPENING_LETTERS]], delimiter=separator, skipinitialspace=True)
            names, columns = list(map(_plain, cells)), {}
            for column, synonyms in _NAMES.items():
                if name := next((name for name in synonyms.split() if name in names), None):
                    columns[column] = [at for at, other in enumerate(names) if other == name]
                    names = ["" if other == name else other for other in names]
            if "file" in columns and "sentence" in columns:
                return _Header(number, separator, cells, columns)
    return None


def _plain(cell: str) -> str:
    """`Start time (s)` is start, `Sentence 2` is sentence, and `actor_id` is actor."""
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:100]).lower())
    kept = [word for word in words if word not in ("time", "in", "s", "sec", "secs", "second", "seconds", "id")]
    return "".join(kept or words[:1]).removesuffix("time").removesuffix("s")


def _check_time_columns(header: _Header) -> None:
    """Times that went unread would give each sentence the whole take."""
    if ("start" in header.columns) != ("end" in header.columns):
        has, lacks = ("start", "end") if "start" in header.columns else ("end", "start")
        raise InputError(f"has a column for the {has} and none for the {lacks}; add one called {lacks}, in seconds")
    other = [cell for cell in header.cells if re.search("^(start|begin)|start$|(first|from|in)frame", _plain(cell))]
    if other and "start" not in header.columns:
        raise InputError(f"has times in the column {other[0]!r}; give them in seconds, as columns start and end")
    for column, places in header.columns.items():
        if len(places) > 1 and column != "sentence":
            raise InputError(f"has {len(places)} columns for the {column}; keep one, and give each stretch a row")


def _below(header: _Header, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, each with its first line's number."""
    text = (re.sub(rf'"[ ]+(?=[{header.separator}]|$)', '"', line) for line in lines[header.line :])
    rows = csv.reader(text, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for cells in rows:
            if any(cell.strip() for cell in cells) and cells != header.cells:  # tables joined end to end repeat it
                yield line, [" ".join(cell.split()) for cell in cells]
            line = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line} has a quotation mark that doesn't enclose a whole cell; remove it") from error


def _rows_of(line: int, cells: list[str], header: _Header, finder: Finder) -> list[Row]:
    width = max(at for at, cell in enumerate(header.cells) if cell.strip()) + 1
    if any(cells[width:]):
        raise InputError(f"has more cells than the header; put quotes round a cell that holds {header.separator!r}")
    cells = cells + [""] * (width - len(cells))
    one = {column: cells[places[0]] for column, places in header.columns.items() if cells[places[0]]}
    sentences = [cells[at] for at in header.columns["sentence"] if any(map(str.isalpha, cells[at]))]
    if "file" not in one or not sentences:
        raise InputError(f"has no {'sentence' if 'file' in one else 'file'}; fill it in, or delete the row")
    if any(len(sentence.split()) > MAX_WORDS for sentence in sentences):
        raise InputError(f"has more than the limit of {MAX_WORDS} words; give each stretch a row, with its times")
    start, end = (_seconds(one[column], column) if column in one else None for column in ("start", "end"))
    if end is not None and end - (start or 0) < SHORTEST_SECONDS - 1e-6:
        raise InputError(
            f"runs from {start or 0:g} s to {end:g} s; end it {SHORTEST_SECONDS} s or more after its start"
        )
    split = _SPLITS.get(one.get("split", "").casefold())
    if "split" in one and not split:
        raise InputError(f"has the split {one['split']!r}; write train, validation or test")
    file, action = finder.find(one["file"]), one["action"].lower() if "action" in one else None
    return [
        Row(file, sentence, start, end, action, one.get("performer"), split, one.get("clip"), line)
        for sentence in sentences
    ]


def _seconds(cell: str, column: str) -> float:
    text = re.sub(r"\s*(s|secs?|seconds?)$", "", cell.lower()).replace(",", ".")
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3])
    if not is_number(text) or not 0 <= (seconds := float(text.replace("\u2212", "-"))) < float("inf"):
        raise InputError(f"has {cell[:30]!r} as its {column}; write seconds from 0 on, such as 62.5 or 1:02.5")
    return seconds
