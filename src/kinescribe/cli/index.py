"""`kinescribe index`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.failure import exit_on_error, report
from kinescribe.cli.options import Db, Model
from kinescribe.cli.progress import progress_bar, progress_lines
from kinescribe.errors import InputError, printable
from kinescribe.library import DEFAULT_DB
from kinescribe.motion.limits import MAX_FPS, MIN_FPS

_MOST_LISTED = 5


def index(
    folder: Annotated[Path, Argument(help="A folder of motion files and films.", readable=False, show_default=False)],
    db: Db = DEFAULT_DB,
    jobs: Annotated[int | None, Option(min=1, help="How many cores to use.", show_default="all")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Ray cluster: HOST:PORT, or auto.")] = None,
    fps: Annotated[float | None, Option(min=MIN_FPS, max=MAX_FPS, help="For files that hold no frame rate.")] = None,
    skeleton: Annotated[Path | None, Option(help="JSON that names joints, for rigs that can't be matched.")] = None,
    model: Model = None,
) -> None:
    """Describe every motion file and film under a folder, for `find`. Run it again to catch up with changes."""
    with exit_on_error(), progress_bar() if sys.stderr.isatty() else progress_lines() as progress:
        done = kinescribe.index(
            folder, db, fps=fps, skeleton=skeleton, model=model, jobs=jobs, ray=ray, progress=progress
        )
    for path, cause in sorted(done.failed.items()):
        report(InputError(cause, path))
    if others := sorted(Path(path).name for path in done.passed_over):
        listing = ", ".join(others[:_MOST_LISTED]) + f" and {len(others) - _MOST_LISTED} more" * (
            len(others) > _MOST_LISTED
        )
        typer.echo(printable(f"no motion in {listing}"), err=True)
    counts = (
        f"{done.described} described, {done.unchanged} unchanged, {done.forgotten} forgotten, {len(done.failed)} failed"
    )
    typer.echo(printable(f"{db}: {counts}"))
    if done.failed:
        raise typer.Exit(1)
