"""`kinescribe export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.description import Description, load
from kinescribe.errors import InputError, printable, reading
from kinescribe.export import FORMATS, Format, Options, write, writer_for
from kinescribe.film.suffixes import is_film

_NAMES = ", ".join(one.name for one in FORMATS)
_EXTENSIONS = " ".join(dict.fromkeys(suffix for one in FORMATS for suffix in one.extensions.split()))


def export(
    saved: Annotated[
        Path,
        Argument(metavar="DESCRIPTION", help="A .json file that kinescribe saved.", readable=False, show_default=False),
    ],
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help=f"Its extension picks the format: {_EXTENSIONS}", readable=False, show_default=False
        ),
    ],
    name: Annotated[
        str | None, Option("--format", metavar="NAME", help=f"In place of the extension's: {_NAMES}.")
    ] = None,
    start_timecode: Annotated[
        str | None, Option(metavar="HH:MM:SS:FF", help="Script, DAPT: the start offset, as the first frame's timecode.")
    ] = None,
    timecode_rate: Annotated[
        float | None, Option(metavar="FPS", help="Script, DAPT: the timecode's rate, in place of the source's.")
    ] = None,
    non_drop: Annotated[
        bool, Option("--non-drop", help="Script: at 29.97 or 59.94, skip no frame numbers. Drop-frame is the default.")
    ] = False,
    source: Annotated[Path | None, Option(help="The film that was described, if it has moved.", readable=False)] = None,
) -> None:
    """Write a saved description in another format."""
    options = Options(
        start_timecode=start_timecode,
        timecode_rate=timecode_rate,
        non_drop=non_drop,
        source=source,
        saved=saved,
        output=output,
    )
    with exit_on_error(2):
        writer_for(output, name=name)
    with exit_on_error():
        description = _load(saved)
    with exit_on_error(2), reading(saved):
        kind = description.source.kind
        chosen = writer_for(output, kind, name, wants_timecode=kind == "film" or options.sets_timecode)
        chosen.check(options)
        notes = _notes(description, chosen, options)
    with exit_on_error(), reading(saved):
        write(description, output, chosen, options)
    typer.echo(printable(f"{output}: {'; '.join(notes)}"), err=True)


def _load(saved: Path) -> Description:
    if not is_film(saved):
        try:
            return load(saved)
        except InputError:
            if saved.suffix.lower() == ".json" or not saved.is_file():
                raise
    raise InputError("is not a description; first run kinescribe describe on it with -o NAME.json", saved)


def _notes(description: Description, chosen: Format, options: Options) -> list[str]:
    notes = [chosen.title]
    if chosen.has_timecode:
        from kinescribe.export.timecode import Timecode

        timecode = Timecode.of(description, options)
        notes.append(f"timecode at {timecode} from {timecode.at(0)}")
    if not description.cues:
        notes.append("the description has no cues")
    return notes
