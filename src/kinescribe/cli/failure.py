"""How a command reports a failure."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer

from kinescribe.errors import KinescribeError


def report(error: KinescribeError) -> None:
    typer.echo(f"kinescribe: {error}", err=True)


@contextmanager
def exit_on_error(status: int = 1) -> Iterator[None]:
    try:
        yield
    except KinescribeError as error:
        report(error)
        raise typer.Exit(status) from error
