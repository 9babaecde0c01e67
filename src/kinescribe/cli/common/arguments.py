"""Declaring a command's file arguments, and refusing arguments that don't fit together."""

from pathlib import Path
from typing import Any

from typer import Argument, BadParameter, Option


def input_argument(help: str, **settings: Any) -> Any:
    """A file to read. The command checks it, since Typer's message for an unreadable file names no fix."""
    return Argument(help=help, readable=False, show_default=False, **settings)


def output_option(help: str, **settings: Any) -> Any:
    return Option("--output", "-o", help=help, **settings)


def refuse_given(cause: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise BadParameter(cause, param_hint=f"--{name}")


def check_order(start: float | None, end: float | None) -> None:
    if end is not None and not (start or 0) < end:
        raise BadParameter("must be later than --from", param_hint="--to")


def check_suffix(path: Path | None, suffixes: tuple[str, ...], cause: str, flag: str = "-o") -> None:
    if path and path.suffix.lower() not in suffixes:
        raise BadParameter(cause, param_hint=flag)
