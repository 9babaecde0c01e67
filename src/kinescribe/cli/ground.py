"""`kinescribe ground`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

import kinescribe
from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Cast, Models
from kinescribe.cli.progress import progress_bar
from kinescribe.cli.tracking import AsJson, Film, Output, Portraits, check_track_outputs, write_track_outputs
from kinescribe.errors import printable


def ground(
    film: Film,
    script: Annotated[
        Path, Argument(help="Its descriptions, as WebVTT, SRT or ASS.", readable=False, show_default=False)
    ],
    output: Output = None,
    as_json: AsJson = False,
    portraits: Portraits = None,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Tie the names and pronouns of an existing script to the people on screen."""
    with exit_on_error():
        check_track_outputs(output, portraits, [film, script, cast])
        with progress_bar() as progress:
            description = kinescribe.ground(film, script, cast=cast, models=models, progress=progress)
        write_track_outputs(description, film, output, portraits)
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
