"""The errors a user can meet. Each reads as one line: the file, the cause and the fix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike


def printable(text: str) -> str:
    """The text on one line, with every control character replaced by a space, so that a terminal only prints it."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def some_of(names: Sequence[str], most: int = 3) -> str:
    """The first few names, joined into a list that is short enough for one line."""
    return ", ".join(names[:most]) + " and more" * (len(names) > most)


class KinescribeError(Exception):
    """Base of every error that kinescribe raises on purpose."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path

    def __str__(self) -> str:
        return printable(self.cause if self.path is None else f"{self.path}: {self.cause}")


class InputError(KinescribeError):
    """A file or array can't be read, or holds no usable motion or picture."""


class NotMotionError(InputError):
    """A table, an array or a scene holds something other than motion."""


class NoRateError(InputError):
    """A file holds no frame rate, and none was given."""


class SeveralClipsError(InputError):
    """A file holds several clips, and none was chosen."""


class SkeletonError(InputError):
    """The joints can't be matched to a human body."""


class ModelError(KinescribeError):
    """A model file can't be used."""


class OutputError(KinescribeError):
    """A result can't be written."""


def cause_of_fault(error: Exception) -> str:
    """The message for an unexpected error, so that a batch can report it and go on to the next file."""
    if isinstance(error, MemoryError):
        return "needs more memory than is free; split it into shorter takes, or close other programs"
    return f"met a fault in kinescribe ({error!r:.200}); please report it"


@contextmanager
def reading(path: str | PathLike[str]) -> Iterator[None]:
    """Name `path` in any error raised inside that doesn't name a file yet."""
    try:
        yield
    except KinescribeError as error:
        error.path = error.path or path
        raise
    except OSError as error:
        cause = f"can't be read ({error.strerror or error}); check the path and its permissions"
        raise InputError(cause, path) from error
