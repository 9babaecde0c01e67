"""What a command checks before work that is slow, or that can't be done again."""

import os
from collections.abc import Iterable
from pathlib import Path

import typer

from kinescribe.corrections import check_keeps_corrections
from kinescribe.errors import OutputError
from kinescribe.files import check_empty_folder, check_output


def check_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """As `check_output`, and the file must be one that can be written, and that holds no corrections."""
    check_output(path, filter(None, inputs))
    if os.path.isdir(path):
        raise OutputError("is a folder; choose another name for the output", path)
    if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK | os.X_OK):
        raise OutputError("is in a folder that can't be written to; choose another, or change its permissions", path)
    check_keeps_corrections(path)


def check_track_outputs(output: Path | None, portraits: Path | None, inputs: Iterable[Path | None]) -> None:
    if output:
        if output.suffix.lower() != ".json":
            raise typer.BadParameter("must end in .json, the one format that holds tracks", param_hint="-o")
        check_writable(output, inputs)
    if portraits:
        check_empty_folder(portraits)
