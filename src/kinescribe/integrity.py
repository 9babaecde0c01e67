"""Whether a model's file is still what Hugging Face sent. A file is hashed once, and again when it may have changed."""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from kinescribe.errors import OutputError
from kinescribe.files import write_atomically

_DIGEST = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
"""Git's for a small file, and SHA-256 for a large one."""
_TRUSTED_FOR = 30 * 24 * 3600
"""A failing disk changes bytes without changing a file's dates."""


class _Check(msgspec.Struct):
    expected: str
    found: str
    state: tuple[int, ...]
    time: float


def is_intact(file: Path, digest: str | None) -> bool | None:
    """None when there is no digest to compare with."""
    if not digest or not _DIGEST.fullmatch(digest):
        return None
    status = file.stat()
    state = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    check = _last_check(file)
    if not (check and (check.expected, check.state) == (digest, state) and time.time() - check.time < _TRUSTED_FOR):
        check = _Check(digest, _hashed(file, status.st_size, in_git=len(digest) == 40), state, time.time())
        with suppress(OSError, OutputError):  # without the record, the next run only hashes again
            _record(file).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_record(file), msgspec.json.encode(check))
    return check.found == digest


def cached_digest(file: Path) -> str | None:
    """In the hub's cache a file is a link to its digest. Where links aren't allowed, the last check knows it."""
    if file.is_symlink():
        return file.readlink().name
    check = _last_check(file)
    return check.expected if check else None


def noted_digest(folder: Path, file: str) -> str | None:
    """What `hf download --local-dir` noted. The client's own reader is not used, because it writes to the folder."""
    try:
        return (folder / ".cache/huggingface/download" / f"{file}.metadata").read_text().split()[1]
    except (OSError, UnicodeDecodeError, IndexError):
        return None


def distrust(file: Path) -> None:
    """Have the next check hash it."""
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
    """Not beside the model, whose folder may be shared and read-only."""
    from platformdirs import user_cache_path

    return user_cache_path("kinescribe") / "models" / hashlib.sha256(os.fsencode(file.absolute())).hexdigest()[:32]
