"""Writing files so that a failure loses nothing."""

import errno
import hashlib
import os
import secrets
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import BinaryIO

from kinescribe.errors import OutputError
from kinescribe.storage.folders import numbered_files

_DRAFT = ".kinescribe-{}.part"
_TIME_TO_LOCK = 60  # seconds
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NOT_ALLOWED = (errno.EACCES, errno.EROFS)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to. `path` is either replaced whole or left as it was."""
    with _draft_of(path) as (file, target):
        yield file
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "win32":  # elsewhere it stays open, and so locked, until it has its name
            file.close()
        if target.is_file():
            with suppress(OSError):  # some drives have no permissions
                os.chmod(file.name, target.stat().st_mode)
        os.replace(file.name, target)


@contextmanager
def _draft_of(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    """Yield a new temporary file beside the output, and the output's real path, with links followed."""
    target = Path(os.path.realpath(path))
    if os.path.exists(target):
        if not os.path.isfile(target):
            kind = "a folder" if os.path.isdir(target) else "a device or a pipe"
            raise OutputError(f"is {kind}; choose another name for the output", path)
        if not os.access(target, os.W_OK):
            raise OutputError("is read-only; choose another name for the output, or change its permissions", path)
    _sweep(target.parent)
    draft = target.parent / _DRAFT.format(secrets.token_hex(6))
    with writing(path):
        try:
            with draft.open("x+b") as file:
                with suppress(OSError):  # some drives have no locks
                    _lock(file)
                yield file, target
        finally:
            with suppress(OSError):
                draft.unlink()


@cache
def _sweep(folder: Path) -> None:
    """Remove the temporary files of runs that were killed. One that is still in use is locked."""
    for draft in folder.glob(_DRAFT.format("[0-9a-f]" * 12)):
        with suppress(OSError):
            status = draft.lstat()
            if draft.is_file() and (status.st_size or status.st_mtime < time.time() - _TIME_TO_LOCK):
                with draft.open("r+b") as file:
                    _lock(file)
                draft.unlink()


def _lock(file: BinaryIO) -> None:
    """Raises OSError if another has the lock. Windows needs none, since it won't delete an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into an error that says what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in _NOT_ALLOWED:
            cause = "is in a folder that can't be written to; choose another, or change its permissions"
        else:
            fix = "free some space, and run it again" if error.errno in _NO_ROOM else "check its name and its folder"
            cause = f"can't be written ({error.strerror or error}); {fix}"
        raise OutputError(cause, path) from error


def make_folder(path: Path) -> None:
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise OutputError(f"can't be made ({error.strerror}); choose another place", path) from error


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any long work, an output that has no folder or is one of the inputs."""
    if not os.path.isdir(path.parent):
        raise OutputError("is in a folder that doesn't exist; create it, or choose another", path)
    if os.path.exists(path) and any(other and os.path.exists(other) and path.samefile(other) for other in inputs):
        raise OutputError("is also an input; choose another name for the output", path)


def check_room(path: Path) -> None:
    """Refuse, before any long work, a file that can't be written. Only trying shows a full disk or a quota."""
    with _draft_of(path) as (file, _):
        file.write(b"\0")


def check_empty_folder(path: Path) -> None:
    """Refuse a folder in which new files could replace the user's own, or can't be written."""
    check_output(path)
    if os.path.exists(path) and not (os.access(path, os.R_OK) and path.is_dir() and not os.listdir(path)):
        raise OutputError("is not an empty folder; choose a new name", path)
    check_room(path / "*" if path.is_dir() else path)


def path_as_text(path: str | bytes | os.PathLike[str]) -> str:
    return os.fsencode(path).decode(errors="replace")


def sha256_of(path: Path) -> str:
    """A file's SHA-256. A folder's covers only its numbered JSON files, so a description saved there doesn't count."""
    if path.is_dir():
        runs = numbered_files(path).values()
        listing = [f"{number} {sha256_of(file)}\n" for files in runs for number, file in files.items()]
        return hashlib.sha256("".join(listing).encode()).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sha256_of_film(path: Path) -> str:
    """Like `sha256_of`, but the answer is remembered until the file changes, since a film is slow to hash."""
    status = path.stat()
    return _remembered_sha256(path.absolute(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(1)
def _remembered_sha256(path: Path, *state: int) -> str:
    return sha256_of(path)
