"""`kinescribe track`."""

from collections import defaultdict

import typer

import kinescribe
from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.options import Cast, Models
from kinescribe.cli.progress import progress_bar
from kinescribe.cli.tracking import AsJson, Film, Output, Portraits, check_track_outputs, write_track_outputs
from kinescribe.errors import printable


def track(
    film: Film,
    output: Output = None,
    as_json: AsJson = False,
    portraits: Portraits = None,
    cast: Cast = None,
    models: Models = None,
) -> None:
    """Find a film's shots, head tracks and people, with no sentences."""
    with exit_on_error():
        check_track_outputs(output, portraits, [film, cast])
        with progress_bar() as progress:
            description = kinescribe.track(film, cast=cast, models=models, progress=progress)
        write_track_outputs(description, film, output, portraits)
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
