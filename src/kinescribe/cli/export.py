"""`kinescribe export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Models
from kinescribe.cli.progress import progress_bar
from kinescribe.description import Description, load
from kinescribe.errors import InputError, OutputError, printable, reading
from kinescribe.export import FORMATS, Format, Options, write, writer_for
from kinescribe.export.spoken import Spoken, speak
from kinescribe.export.spoken.report import SUFFIXES, TRACK_TITLE
from kinescribe.film.suffixes import is_film

_NAMES = ", ".join(one.name for one in FORMATS)
_EXTENSIONS = " ".join(dict.fromkeys(suffix for one in FORMATS for suffix in one.extensions.split()))
_SPOKEN = " ".join(SUFFIXES)


def export(
    saved: Annotated[
        Path,
        Argument(metavar="DESCRIPTION", help="A .json file that kinescribe saved.", readable=False, show_default=False),
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help=f"Its extension picks the format: {_EXTENSIONS}. Spoken: {_SPOKEN}.",
            readable=False,
            show_default=False,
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
    extended: Annotated[
        bool, Option("--extended", help="Spoken: hold the picture for each sentence that doesn't fit its gap.")
    ] = False,
    voice: Annotated[
        str | None,
        Option(metavar="NAME", help="Spoken: a Piper voice, such as en_US-john-medium, or its .onnx file."),
    ] = None,
    models: Models = None,
) -> None:
    """Write a saved description in another format, or say it aloud over its film."""
    options = Options(
        start_timecode=start_timecode,
        timecode_rate=timecode_rate,
        non_drop=non_drop,
        source=source,
        saved=saved,
        output=output,
    )
    is_spoken = name is None and output.suffix.lower() in SUFFIXES
    with exit_on_error(2):
        if not is_spoken:
            writer_for(output, name=name)
        if is_spoken and options.sets_timecode:
            raise OutputError("has no use for a timecode; leave that option out, or write a .csv or .ttml", output)
        if not is_spoken and (extended or voice):
            raise OutputError(
                f"isn't spoken; leave out --extended and --voice, or end it with one of {_SPOKEN}", output
            )
    with exit_on_error():
        description = _load(saved)
    if is_spoken:
        with exit_on_error(), progress_bar() as bar:
            spoken = speak(saved, output, extended=extended, voice=voice, source=source, models=models, progress=bar)
        return _report(spoken, output, extended)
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


def _report(spoken: Spoken, output: Path, extended: bool) -> None:
    from kinescribe.export.times import clock, seen

    lines = [
        f"left out {one.cue.id} at {clock(seen(one.cue)[0])}, which {one.reason}: {one.cue.text}"
        for one in spoken.left_out
    ]
    told = f"{len(spoken.said)} of {len(spoken.said) + len(spoken.left_out)} sentences said"
    notes = [told if output.suffix.lower() == ".wav" else f'{told} in the track "{TRACK_TITLE}"']
    if holds := [one.held for one in spoken.said if one.held]:
        notes.append(f"the picture is held for {len(holds)} of them, {sum(holds):.1f} s in all")
    notes += spoken.notes
    if spoken.left_out and not extended:
        notes.append("shorten the others, or hold the picture for them with --extended")
    for line in [*lines, f"{output}: {'; '.join(notes)}"]:
        typer.echo(printable(line), err=True)
