"""Whether a file has the digest that it should. A file is hashed once, and again when it may have changed."""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from kinescribe.errors import OutputError
from kinescribe.storage.files import write_atomically

_DIGEST = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
"""The hub's digests: Git's SHA-1 for a small file, and SHA-256 for a large one."""
_TRUSTED_FOR = 30 * 24 * 3600
"""Seconds until an unchanged file is hashed again, since a failing disk changes bytes and not dates."""


class _Check(msgspec.Struct):
    expected: str
    found: str
    state: tuple[int, ...]
    time: float


def is_intact(file: Path, digest: str | None) -> bool:
    """Whether the file has that digest. With no digest to compare with, a file that exists passes."""
    status = file.stat()
    if not digest or not _DIGEST.fullmatch(digest):
        return True
    state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    check = _last_check(file)
    if not (check and (check.expected, check.state) == (digest, state) and time.time() - check.time < _TRUSTED_FOR):
        check = _Check(digest, _hashed(file, status.st_size, in_git=len(digest) == 40), state, time.time())
        with suppress(OSError, OutputError):  # without the record, the next run only hashes again
            _record(file).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_record(file), msgspec.json.encode(check))
    return check.found == digest


def cached_digest(file: Path) -> str | None:
    """The digest that an unpinned file should have: the name of its link's target, or what the last check expected."""
    if file.is_symlink():
        return file.readlink().name
    check = _last_check(file)
    return check.expected if check else None


def distrust(file: Path) -> None:
    """Make the next check hash the file again."""
    with suppress(OSError, OutputError):
        if check := _last_check(file):
            write_atomically(_record(file), msgspec.json.encode(msgspec.structs.replace(check, state=())))


def _hashed(file: Path, size: int, in_git: bool) -> str:
    start = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False) if in_git else hashlib.sha256()
    with file.open("rb") as content:
        return hashlib.file_digest(content, lambda: start).hexdigest()


def _last_check(file: Path) -> _Check | None:
    try:
        return msgspec.json.decode(_record(file).read_bytes(), type=_Check)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def _record(file: Path) -> Path:
    """Where a file's last check is kept. It is not beside the model, whose folder may be shared and read-only."""
    from platformdirs import user_cache_path

    return user_cache_path("kinescribe") / "models" / hashlib.sha256(os.fsencode(file.absolute())).hexdigest()[:32]
