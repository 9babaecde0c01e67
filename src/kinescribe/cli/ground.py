"""`kinescribe ground`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Cast, Models
from kinescribe.cli.outputs import check_track_outputs
from kinescribe.cli.progress import progress_bar
from kinescribe.errors import printable, reading


def ground(
    film: Annotated[Path, Argument(help="A video file.", readable=False, show_default=False)],
    script: Annotated[
        Path, Argument(help="Its descriptions, as WebVTT, SRT or ASS.", readable=False, show_default=False)
    ],
    output: Annotated[Path | None, Option("--output", "-o", help="Write a .json file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as one line of JSON.")] = False,
    portraits: Annotated[Path | None, Option(help="Write a picture of each person into this new folder.")] = None,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Tie the names and pronouns of an existing script to the people on screen."""
    with exit_on_error():
        check_track_outputs(output, portraits, [film, script, cast])
        with progress_bar() as progress:
            description = kinescribe.ground(film, script, cast=cast, models=models, progress=progress)
        if output:
            kinescribe.save(description, output)
        if portraits:
            from kinescribe.film.portraits import write_portraits

            with reading(film):
                write_portraits(description, film, portraits)
    typer.echo(printable(f"{film}: {'; '.join(description.source.notes)}"), err=True)
    if as_json:
        typer.echo(description.to_json())
    elif not output:
        for cue in description.cues:
            typer.echo(f"{cue.start:.1f}-{cue.end:.1f} s  {printable(_marked(cue))}")


def _marked(cue: kinescribe.Cue) -> str:
    text = cue.text
    for mention in reversed(cue.mentions):
        end = mention.span[1]
        text = f"{text[:end]} [{f'{mention.person} {mention.track}' if mention.track else '?'}]{text[end:]}"
    return text
