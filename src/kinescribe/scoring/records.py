"""A file of sentences as records of named fields, whether it is a table, JSON or plain lines."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from kinescribe.errors import InputError
from kinescribe.storage.tables import find_header, rows_below, words_in
from kinescribe.storage.text_files import decoded

MAX_MEGABYTES = 200

# As `_plain` leaves them. Where a file has several of a field's names, the earliest here counts.
ID = ("image", "id", "motion", "take", "file", "filename", "name", "clip", "sample", "key")  # COCO's id is a caption's
PREDICTION = ("prediction", "predicted", "pred", "hypothesi", "hypothese", "hyp", "output", "candidate", "generated")
REFERENCE = ("reference", "ref", "groundtruth", "gt", "target")
SENTENCE = ("sentence", "caption", "text", "description", "annotation")
SYSTEMS = "modeloutput"

_OPENERS: dict[str, Any] = {".xz": lzma.open, ".gz": gzip.open}


@dataclass(frozen=True)
class Record:
    place: str
    """Such as "line 4"."""
    fields: dict[str, list[Any]]
    """The values by plain field name. Columns such as "Reference 1" and "Reference 2" make one field."""


def read_records(path: Path) -> list[Record]:
    """The file's records. In a file of plain lines, every line is one, even if it is empty."""
    packed = path.suffix.lower() in _OPENERS
    text = _text(path)
    suffix = Path(path.stem if packed else path.name).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or text.lstrip().startswith("{"):
        return list(_of_json(text))
    lines = text.split("\n")
    is_table = suffix in (".csv", ".tsv")
    # A header with ids is looked for first, since a title above it may be the word "Captions".
    if records := _of_table(lines, needs_id=True) or (is_table and _of_table(lines, needs_id=False)):
        return records
    if all("\t" in line for line in lines if line.strip()):
        rows = ((number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip())
        return [Record(f"line {number}", {"id": cells[:1], "sentence": cells[1:]}) for number, cells in rows]
    if is_table:
        raise InputError("has no rows under a header that kinescribe knows; start the table with the line: id,sentence")
    return [Record(f"line {number}", {"sentence": [line]}) for number, line in enumerate(lines, 1)]


def _text(path: Path) -> str:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            content: bytes = file.read(MAX_MEGABYTES * 10**6 + 1)
    except (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"is damaged, or not packed as {path.suffix}; copy it again") from error
    if len(content) > MAX_MEGABYTES * 10**6:
        raise InputError(f"holds more than the limit of {MAX_MEGABYTES} MB; give only the ids and sentences")
    text = decoded(content)
    if "\0" in text or not text.strip():
        raise InputError("holds no sentences; give a CSV, JSON lines or one sentence a line")
    return text.removesuffix("\n")


def _of_json(text: str) -> Iterator[Record]:
    try:
        whole = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        lines = enumerate(text.split("\n"), 1)
        items = [(f"line {number}", _decoded(line, number)) for number, line in lines if line.strip()]
    else:
        items = [(f"entry {number}", item) for number, item in enumerate(_entries(whole), 1)]
    for place, item in items:
        fields: dict[str, list[Any]] = {}
        for name, value in (item if isinstance(item, dict) else {"sentence": item}).items():
            fields.setdefault(_plain(name), []).extend(value if isinstance(value, list) else [value])
        yield Record(place, fields)


def _decoded(line: str, number: int) -> Any:
    try:
        return msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"is not JSON, at line {number} or after; write one whole object on each line") from error


def _entries(whole: Any) -> list[Any]:
    """A list, one record, sentences by id, or either of those as COCO's "annotations" or our own "predictions"."""
    if not isinstance(whole, dict):
        return whole if isinstance(whole, list) else [whole]
    if whole.keys() & {"id", "image_id"}:
        return [whole]
    for name in ("annotations", "predictions"):
        if isinstance(whole.get(name), list | dict):
            return _entries(whole[name])
    return [{"id": name, **(one if isinstance(one, dict) else {"sentence": one})} for name, one in whole.items()]


def _of_table(lines: list[str], needs_id: bool) -> list[Record]:
    def fits(cells: list[str]) -> bool:
        names = set(map(_plain, cells))
        return bool(names & {*PREDICTION, *REFERENCE, *SENTENCE} and (names & set(ID) or not needs_id))

    if not (header := find_header(lines, fits)):
        return []
    names, records = list(map(_plain, header.cells)), []
    for line, cells in rows_below(header, lines):
        fields: dict[str, list[Any]] = {name: [] for name in names}
        for name, cell in zip(names, cells, strict=False):
            fields[name].append(cell)
        records.append(Record(f"line {line}", fields))
    return records


def _plain(name: str) -> str:
    """A field's plain name: "Reference 2" is reference, and "motion_id" is motion."""
    words = [word.removesuffix("s") for word in words_in(name)]
    if len(words) == 2 and words[0] in (*PREDICTION, *REFERENCE) and words[1] in SENTENCE:
        return str(words[0])
    return words[0] if len(words) == 2 and words[0] in ID and words[1] == "id" else "".join(words)
