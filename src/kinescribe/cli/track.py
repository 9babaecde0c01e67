"""`kinescribe track` and `kinescribe ground`, which find a film's people and write no sentences."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import kinescribe
from kinescribe.cli.common.arguments import check_suffix, input_argument, output_option
from kinescribe.cli.common.failure import note
from kinescribe.cli.common.options import Cast, Faces, Models
from kinescribe.cli.common.progress import progress_bar
from kinescribe.errors import printable, reading
from kinescribe.storage.files import check_empty_folder
from kinescribe.storage.outputs import check_writable

Film = Annotated[Path, input_argument("A video file.")]
Output = Annotated[Path | None, output_option("Write a .json file, or a .csv cast table to fill in.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as one line of JSON.")]
Portraits = Annotated[Path | None, Option(help="Write a picture of each person into this new folder.")]


def track(
    film: Film,
    output: Output = None,
    as_json: AsJson = False,
    portraits: Portraits = None,
    cast: Cast = None,
    models: Models = None,
    faces: Faces = None,
) -> None:
    """Find a film's shots, head tracks and people, with no sentences."""
    _check_outputs(output, portraits, [film, cast, faces])
    with progress_bar() as progress:
        description = kinescribe.track(film, cast=cast, models=models, faces=faces, progress=progress)
    _write_outputs(description, film, output, portraits)
    summary = f"shots: {len(description.shots)}, tracks: {len(description.tracks)}, people: {len(description.people)}"
    note(f"{film}: {'; '.join([*description.source.notes, summary])}")
    if as_json:
        typer.echo(description.to_json())
    elif not output:
        _print_people(description)


def ground(
    film: Film,
    script: Annotated[Path, input_argument("Its descriptions, as WebVTT, SRT or ASS.")],
    output: Output = None,
    as_json: AsJson = False,
    portraits: Portraits = None,
    cast: Cast = None,
    models: Models = None,
    faces: Faces = None,
) -> None:
    """Tie the names and pronouns of an existing script to the people on screen."""
    _check_outputs(output, portraits, [film, script, cast, faces])
    with progress_bar() as progress:
        description = kinescribe.ground(film, script, cast=cast, models=models, faces=faces, progress=progress)
    _write_outputs(description, film, output, portraits)
    note(f"{film}: {'; '.join(description.source.notes)}")
    if as_json:
        typer.echo(description.to_json())
    elif not output:
        for cue in description.cues:
            typer.echo(f"{cue.start:.1f}-{cue.end:.1f} s  {printable(_marked(cue))}")


def _check_outputs(output: Path | None, portraits: Path | None, inputs: Iterable[Path | None]) -> None:
    if output:
        check_suffix(output, (".json", ".csv"), "must end in .json, which holds the tracks, or .csv for a cast table")
        check_writable(output, inputs)
    if portraits:
        check_empty_folder(portraits)


def _write_outputs(
    description: kinescribe.Description, film: Path, output: Path | None, portraits: Path | None
) -> None:
    if output:
        kinescribe.save(description, output, format="cast" if output.suffix.lower() == ".csv" else None)
    if portraits:
        from kinescribe.film.identity.portraits import write_portraits

        with reading(film):
            write_portraits(description, film, portraits)


def _print_people(description: kinescribe.Description) -> None:
    spans = defaultdict(list)
    for found in description.tracks:
        spans[found.person].append(f"{found.boxes[0][0]:.1f}-{found.boxes[-1][0]:.1f}")
    for person in description.people:
        typer.echo(printable("  ".join(filter(None, [person.id, person.name, f"{', '.join(spans[person.id])} s"]))))


def _marked(cue: kinescribe.Cue) -> str:
    text = cue.text
    for mention in reversed(cue.mentions):
        end = mention.span[1]
        text = f"{text[:end]} [{f'{mention.person} {mention.track}' if mention.track else '?'}]{text[end:]}"
    return text
