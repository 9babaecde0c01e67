"""One writer per format, chosen by extension."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

import msgspec

from kinescribe.corrections import check_keeps_corrections
from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.subtitles import to_srt, to_vtt
from kinescribe.export.table import to_csv
from kinescribe.files import check_output, write_atomically

WRITERS: dict[str, Callable[[Description], str]] = {
    ".json": lambda description: msgspec.json.format(description.to_json(), indent=1) + "\n",
    ".vtt": to_vtt,
    ".srt": to_srt,
    ".csv": to_csv,
}


def writer_for(path: Path) -> Callable[[Description], str]:
    if path.suffix.lower() not in WRITERS:
        raise OutputError(f"is not a format that kinescribe writes; end its name with {', '.join(WRITERS)}", path)
    return WRITERS[path.suffix.lower()]


def save(description: Description, path: str | PathLike[str]) -> None:
    """Write a description in the format that the extension names."""
    path = Path(path)
    writer = writer_for(path)
    check_output(path, [Path(description.source.path)] if description.source.path else [])
    check_keeps_corrections(path, description)
    write_atomically(path, writer(description).encode())
