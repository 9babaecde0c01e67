"""What `track` and `ground` share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.outputs import check_writable
from kinescribe.errors import reading
from kinescribe.files import check_empty_folder

Film = Annotated[Path, Argument(help="A video file.", readable=False, show_default=False)]
Output = Annotated[Path | None, Option("--output", "-o", help="Write a .json file.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as one line of JSON.")]
Portraits = Annotated[Path | None, Option(help="Write a picture of each person into this new folder.")]


def check_track_outputs(output: Path | None, portraits: Path | None, inputs: Iterable[Path | None]) -> None:
    if output:
        if output.suffix.lower() != ".json":
            raise typer.BadParameter("must end in .json, the one format that holds tracks", param_hint="-o")
        check_writable(output, inputs)
    if portraits:
        check_empty_folder(portraits)


def write_track_outputs(
    description: kinescribe.Description, film: Path, output: Path | None, portraits: Path | None
) -> None:
    if output:
        kinescribe.save(description, output)
    if portraits:
        from kinescribe.film.portraits import write_portraits

        with reading(film):
            write_portraits(description, film, portraits)
