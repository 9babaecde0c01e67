"""How a command prints its notes and errors."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from kinescribe.errors import KinescribeError, OutputError, printable


def note(text: str) -> None:
    """Print one line on standard error."""
    typer.echo(printable(text), err=True)


def report(error: KinescribeError) -> None:
    typer.echo(f"kinescribe: {error}", err=True)


@contextmanager
def exit_on_error(status: int = 1) -> Iterator[None]:
    try:
        yield
    except KinescribeError as error:
        report(error)
        raise typer.Exit(status) from error


@contextmanager
def guarded_output() -> Iterator[None]:
    """A full disk under standard output is reported. A closed pipe ends the command quietly, as `head` expects."""
    if (text := sys.stdout) and not text.isatty():
        buffer = io.BufferedWriter(_StandardOutput(text.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, text.encoding, text.errors, line_buffering=True)
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        sys.exit(1)
    except KinescribeError as error:
        report(error)
        sys.exit(1)


class _StandardOutput(io.FileIO):
    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError as error:
            # Python flushes once more as it exits, and would complain of the same thing.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if isinstance(error, BrokenPipeError):
                raise
            raise OutputError(f"can't be written ({error.strerror}); check its space", "standard output") from error
