"""Writing files so that a failure loses nothing."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kinescribe.errors import OutputError


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to. `path` is either replaced whole or left as it was."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".kinescribe-{secrets.token_hex(6)}.part"
    try:
        with draft.open("x+b") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                if target.is_file():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"can't be written ({error.strerror}); check the folder and its space", path) from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise OutputError(f"can't be made ({error.strerror}); choose another place", path) from error


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, an output that has no folder or is one of the inputs."""
    if not os.path.isdir(path.parent):
        raise OutputError("is in a folder that doesn't exist; create it, or choose another", path)
    if os.path.exists(path) and any(os.path.exists(other) and path.samefile(other) for other in inputs):
        raise OutputError("is also an input; choose another name for the output", path)


def check_empty_folder(path: Path) -> None:
    """Refuse a folder in which new files could replace the user's own."""
    check_output(path)
    if os.path.exists(path) and not (os.access(path, os.R_OK) and path.is_dir() and not os.listdir(path)):
        raise OutputError("is not an empty folder; choose a new name", path)


def path_as_text(path: str | bytes | os.PathLike[str]) -> str:
    return os.fsencode(path).decode(errors="replace")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
