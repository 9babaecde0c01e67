"""One writer per format, chosen by extension."""

from os import PathLike
from pathlib import Path

from kinescribe.description import Description
from kinescribe.export.common.options import Options, inputs_of
from kinescribe.export.formats import FORMATS, Format, formats_for, writer_for
from kinescribe.storage.files import check_output
from kinescribe.storage.outputs import write_description, write_output

__all__ = ["FORMATS", "Format", "Options", "formats_for", "inputs_of", "save", "write", "writer_for"]


def save(
    description: Description,
    path: str | PathLike[str],
    *,
    format: str | None = None,
    start_timecode: str | None = None,
    timecode_rate: float | None = None,
    non_drop: bool = False,
    source: str | PathLike[str] | None = None,
    person: str | None = None,
) -> None:
    """Write a description in the format that the extension names, or in `format`.

    `start_timecode` is the first frame's, `timecode_rate` replaces the source's rate, and `non_drop` skips no frame
    numbers at 29.97 or 59.94. Any of them makes a .csv the describer's script. `source` is the film, if it has moved.
    `person` is the id or name of the one whose pose a .trc holds.
    """
    path, film = Path(path), None if source is None else Path(source)
    options = Options(start_timecode, timecode_rate, non_drop, film, output=path, person=person)
    write(description, path, writer_for(path, description.source.kind, format, options.sets_timecode), options)


def write(description: Description, path: Path, format: Format, options: Options) -> None:
    format.check(options)
    check_output(path, inputs_of(description, options))
    text = format.write(description, options)
    if format.name == "json":
        write_description(path, text, description)
    else:
        write_output(path, text.encode(), description)
