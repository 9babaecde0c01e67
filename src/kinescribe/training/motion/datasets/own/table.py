"""The user's table of sentences, as spreadsheets save it."""

import re
from pathlib import Path

from kinescribe.errors import InputError, reading, some_of
from kinescribe.motion.body.cutting import SHORTEST_SECONDS
from kinescribe.motion.readers.tables.cells.sheet import as_number, is_number
from kinescribe.storage.tables import OPENING_LETTERS, Header, find_header, read_lines, rows_below, words_in
from kinescribe.storage.text_files import open_text
from kinescribe.training.motion.datasets.own.finder import Finder
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.labels.splits import Split

MAX_MEGABYTES = 50
MAX_WORDS = 200
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
HEADER = "file,sentence,start,end"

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

_Columns = dict[str, list[int]]


def tables_in(folder: Path) -> list[Path]:
    """The files that have a header of files and sentences. Tables of motion have none."""
    files = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]
    return [path for path in files if path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and _header_of(path)]


def table_of(place: Path) -> Path | None:
    """A folder's table of sentences, or the file that stands for it. Descriptions need none."""
    with reading(place):
        tables = tables_in(place) if place.is_dir() else [place] * (place.suffix.lower() in TABLE_SUFFIXES)
        if len(tables) > 1:
            names = some_of([table.name for table in tables])
            raise InputError(f"has several tables of sentences ({names}); name one of them in place of the folder")
        return next(iter(tables), None)


def read_table(table: Path) -> tuple[list[Row], list[str]]:
    """A row for each sentence, and the columns that mean nothing here. Times aren't checked against the motion."""
    with reading(table):
        if table.stat().st_size > MAX_MEGABYTES * 10**6:
            raise InputError(f"is larger than the limit of {MAX_MEGABYTES} MB; give the CSV file of sentences")
        lines = read_lines(table)
        header = find_header(lines, _is_header)
        if header is None:
            raise InputError(f"has no header; start the table with the line: {HEADER}")
        columns, finder, rows = _columns(header.cells), Finder(table), []
        _check_time_columns(header, columns)
        for line, cells in rows_below(header, lines):
            cells = [" ".join(cell.split()) for cell in cells] + [""] * len(header.cells)
            try:
                rows += _rows_of(f"line {line}", cells, columns, finder)
            except InputError as error:
                raise InputError(f"line {line} {error.cause}") from error
        if not rows:
            raise InputError("has no sentences; add a row for each, under the header")
    read = {at for places in columns.values() for at in places}
    return rows, [cell.strip() for at, cell in enumerate(header.cells) if at not in read and cell.strip()]


def _header_of(path: Path) -> Header | None:
    """The file's header, found even in a wrong encoding, so that reading the table can say what is wrong."""
    with reading(path), open_text(path) as file:
        return find_header(file.read(OPENING_LETTERS).replace("\0", "").split("\n"), _is_header)


def _is_header(cells: list[str]) -> bool:
    return _columns(cells).keys() >= {"file", "sentence"}


def _columns(headings: list[str]) -> _Columns:
    names, columns = list(map(_plain, headings)), {}
    for column, synonyms in _NAMES.items():
        if name := next((name for name in synonyms.split() if name in names), None):
            columns[column] = [at for at, other in enumerate(names) if other == name]
            names = ["" if other == name else other for other in names]
    return columns


def _plain(cell: str) -> str:
    """`Start time (s)` is start, `Sentence 2` is sentence, and `actor_id` is actor."""
    words = words_in(cell)
    kept = [word for word in words if word not in ("time", "in", "s", "sec", "secs", "second", "seconds", "id")]
    return "".join(kept or words[:1]).removesuffix("time").removesuffix("s")


def _check_time_columns(header: Header, columns: _Columns) -> None:
    """Refuse columns of times that would go unread, which would give each sentence the whole take."""
    if ("start" in columns) != ("end" in columns):
        has, lacks = ("start", "end") if "start" in columns else ("end", "start")
        raise InputError(f"has a column for the {has} and none for the {lacks}; add one called {lacks}, in seconds")
    other = [cell for cell in header.cells if re.search("^(start|begin)|start$|(first|from|in)frame", _plain(cell))]
    if other and "start" not in columns:
        raise InputError(f"has times in the column {other[0]!r}; give them in seconds, as columns start and end")
    for column, places in columns.items():
        if len(places) > 1 and column != "sentence":
            raise InputError(f"has {len(places)} columns for the {column}; keep one, and give each stretch a row")


def _rows_of(place: str, cells: list[str], columns: _Columns, finder: Finder) -> list[Row]:
    one = {column: cells[places[0]] for column, places in columns.items() if cells[places[0]]}
    sentences = [cells[at] for at in columns["sentence"] if any(map(str.isalpha, cells[at]))]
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
        Row(file, sentence, place, start, end, action, one.get("performer"), split, one.get("clip"))
        for sentence in sentences
    ]


def _seconds(cell: str, column: str) -> float:
    text = re.sub(r"\s*(s|secs?|seconds?)$", "", cell.lower()).replace(",", ".")
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + float(clock[3])
    if not is_number(text) or not 0 <= (seconds := as_number(text)) < float("inf"):
        raise InputError(f"has {cell[:30]!r} as its {column}; write seconds from 0 on, such as 62.5 or 1:02.5")
    return seconds
