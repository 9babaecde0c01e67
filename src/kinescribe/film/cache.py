"""Slow results kept on disk, so that a second run takes seconds and an interrupted one resumes."""

import hashlib
import os
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

from kinescribe.errors import OutputError
from kinescribe.files import write_atomically
from kinescribe.release import RELEASE

Value = TypeVar("Value")


class Cache:
    """One film's results. A key holds everything that its value depends on, apart from the film."""

    def __init__(self, film_digest: str, root: Path | None = None) -> None:
        root = root or Path(os.environ.get("KINESCRIBE_CACHE") or user_cache_path("kinescribe"))
        self.folder = root / film_digest[:20]
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"can't hold the cache ({error.strerror}); set KINESCRIBE_CACHE to a folder that you can write to"
            raise OutputError(cause, root) from error

    def get(self, key: tuple[object, ...], kind: type[Value]) -> Value | None:
        """A missing or damaged entry is None, and so is computed again."""
        try:
            return msgspec.msgpack.decode(self._path(key).read_bytes(), type=kind)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return None

    def put(self, key: tuple[object, ...], value: Value) -> Value:
        write_atomically(self._path(key), msgspec.msgpack.encode(value))
        return value

    def _path(self, key: tuple[object, ...]) -> Path:
        # Another release may compute another result.
        digest = hashlib.sha256(msgspec.msgpack.encode((RELEASE, key))).hexdigest()
        return self.folder / f"{key[0]}-{digest[:24]}"
