"""Writing what a user asked for, under a name that they chose. Every command and call does it through here."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from kinescribe.description import Description
from kinescribe.storage.descriptions import version_of
from kinescribe.storage.files import check_output, check_room, replacing, sha256_of
from kinescribe.storage.history import record
from kinescribe.storage.replacing import check_replaceable


def check_writable(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output before work that is slow, or that can't be done again."""
    check_output(path, inputs)
    check_room(path)
    check_replaceable(path)


def write_output(path: Path, content: bytes, description: Description | None = None) -> None:
    """Write a file, unless that would replace somebody's work. `description` is what `content` is an export of."""
    with replacing(path) as file:
        check_replaceable(path, content, description)
        file.write(content)
    corrects = description.source.sha256 if description and description.is_corrected else ""
    record(path, hashlib.sha256(content).hexdigest(), corrects=corrects)


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """Like `write_output`, for an output that is too large to make in memory."""
    with replacing(path) as file:
        yield file
        file.flush()
        digest = sha256_of(Path(file.name))
        check_replaceable(path)  # a file may have come while this one was being made
    record(path, digest)


def write_description(path: Path, text: str, description: Description, is_opened: bool = False) -> None:
    """Write a description's JSON `text`. With `is_opened`, the caller has checked that the file hasn't changed."""
    with replacing(path) as file:
        if not is_opened:
            check_replaceable(path, text.encode(), description, is_whole=True)
        file.write(text.encode())
    parent, description.version = description.version, version_of(text)
    record(path, description.version, parent)
