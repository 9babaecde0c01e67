"""One writer per format, chosen by extension."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path, PureWindowsPath

from kinescribe.corrections import check_keeps_corrections
from kinescribe.description import Description
from kinescribe.export.formats import FORMATS, Format, formats_for, writer_for
from kinescribe.export.options import Options
from kinescribe.files import check_output, write_atomically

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
) -> None:
    """Write a description in the format that the extension names, or in `format`.

    `start_timecode` is the first frame's, `timecode_rate` replaces the source's rate, and `non_drop` skips no frame
    numbers at 29.97 or 59.94. Any of them makes a .csv the describer's script. `source` is the film, if it has moved.
    """
    path = Path(path)
    options = Options(
        start_timecode=start_timecode,
        timecode_rate=timecode_rate,
        non_drop=non_drop,
        source=None if source is None else Path(source),
        output=path,
    )
    write(description, path, writer_for(path, description.source.kind, format, options.sets_timecode), options)


def write(description: Description, path: Path, format: Format, options: Options) -> None:
    format.check(options)
    check_output(path, inputs_of(description, options))
    check_keeps_corrections(path, description if format.name == "json" else None)
    write_atomically(path, format.write(description, options).encode())


def inputs_of(description: Description, options: Options) -> Iterator[Path]:
    """The description's own file, and every place where its source may be."""
    yield from filter(None, [options.saved, options.source])
    if named := description.source.path:
        yield Path(named)
        if options.saved:
            yield from (options.saved.parent / place for place in (named, PureWindowsPath(named).name))
