"""`kinescribe index`, which describes a whole folder for searching."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import kinescribe
from kinescribe.cli.common.arguments import input_argument
from kinescribe.cli.common.failure import note, report
from kinescribe.cli.common.options import Db, Model
from kinescribe.cli.common.progress import progress_bar, progress_lines
from kinescribe.errors import InputError, printable
from kinescribe.library import DEFAULT_DB
from kinescribe.motion.kinematics.limits import MAX_FPS, MIN_FPS

_MOST_LISTED = 5


def index(
    folder: Annotated[Path, input_argument("A folder of motion files and films.")],
    db: Db = DEFAULT_DB,
    jobs: Annotated[int | None, Option(min=1, help="How many cores to use.", show_default="all")] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Ray cluster: HOST:PORT, or auto.")] = None,
    fps: Annotated[float | None, Option(min=MIN_FPS, max=MAX_FPS, help="For files that hold no frame rate.")] = None,
    skeleton: Annotated[Path | None, Option(help="JSON that names joints, for rigs that can't be matched.")] = None,
    model: Model = None,
) -> None:
    """Describe every motion file and film under a folder, for `find`. Run it again to catch up with changes."""
    with progress_bar() if sys.stderr.isatty() else progress_lines() as progress:
        done = kinescribe.index(
            folder, db, fps=fps, skeleton=skeleton, model=model, jobs=jobs, ray=ray, progress=progress
        )
    for path, cause in sorted(done.failed.items()):
        report(InputError(cause, path))
    for line in done.notes:
        note(line)
    if others := sorted(Path(path).name for path in done.passed_over):
        more = f" and {len(others) - _MOST_LISTED} more" if len(others) > _MOST_LISTED else ""
        note(f"no motion in {', '.join(others[:_MOST_LISTED])}{more}")
    counts = (
        f"{done.described} described, {done.unchanged} unchanged, {done.forgotten} forgotten, {len(done.failed)} failed"
    )
    typer.echo(printable(f"{db}: {counts}"))
    if done.failed:
        raise typer.Exit(1)
