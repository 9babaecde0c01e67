"""`kinescribe track`."""

from collections import defaultdict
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


def track(
    film: Annotated[Path, Argument(help="A video file.", readable=False, show_default=False)],
    output: Annotated[Path | None, Option("--output", "-o", help="Write a .json file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as one line of JSON.")] = False,
    portraits: Annotated[Path | None, Option(help="Write a picture of each person into this new folder.")] = None,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Find a film's shots, head tracks and people, with no sentences."""
    with exit_on_error():
        check_track_outputs(output, portraits, [film, cast])
        with progress_bar() as progress:
            description = kinescribe.track(film, cast=cast, models=models, progress=progress)
        if output:
            kinescribe.save(description, output)
        if portraits:
            from kinescribe.film.portraits import write_portraits

            with reading(film):
                write_portraits(description, film, portraits)
    summary = f"shots: {len(description.shots)}, tracks: {len(description.tracks)}, people: {len(description.people)}"
    typer.echo(printable(f"{film}: {'; '.join([*description.source.notes, summary])}"), err=True)
    if as_json:
        typer.echo(description.to_json())
    elif not output:
        _print_people(description)


def _print_people(description: kinescribe.Description) -> None:
    spans = defaultdict(list)
    for found in description.tracks:
        spans[found.person].append(f"{found.boxes[0][0]:.1f}-{found.boxes[-1][0]:.1f}")
    for person in description.people:
        typer.echo(printable("  ".join(filter(None, [person.id, person.name, f"{', '.join(spans[person.id])} s"]))))
