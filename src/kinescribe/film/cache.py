"""Slow results kept on disk, so that a second run takes seconds and an interrupted one resumes."""

import hashlib
import logging
import os
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

from kinescribe.errors import OutputError, printable
from kinescribe.files import write_atomically
from kinescribe.release import RELEASE

Value = TypeVar("Value")


class Cache:
    """One film's results. A key holds everything that its value depends on, apart from the film."""

    def __init__(self, film_digest: str, root: Path | None = None) -> None:
        root = root or Path(os.environ.get("KINESCRIBE_CACHE") or user_cache_path("kinescribe"))
        self.folder = root / film_digest[:20]
        self._warned = False

    def get(self, key: tuple[object, ...], kind: type[Value]) -> Value | None:
        """A missing or damaged entry is None, and so is computed again."""
        try:
            checksum, content = msgspec.msgpack.decode(self._path(key).read_bytes(), type=tuple[int, bytes])
            return msgspec.msgpack.decode(content, type=kind) if zlib.crc32(content) == checksum else None
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: tuple[object, ...], value: Value) -> Value:
        """The work goes on where nothing can be kept."""
        content = msgspec.msgpack.encode(value)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path(key), msgspec.msgpack.encode((zlib.crc32(content), content)))
        except (OSError, OutputError):
            if not self._warned:
                fix = "set KINESCRIBE_CACHE to a folder with room that you can write to"
                warning = "%s: can't hold the cache, so the next run will repeat this work; %s"
                logging.getLogger(__name__).warning(warning, printable(str(self.folder.parent)), fix)
            self._warned = True
        return value

    def _path(self, key: tuple[object, ...]) -> Path:
        # Another release may compute another result.
        digest = hashlib.sha256(msgspec.msgpack.encode((RELEASE, key))).hexdigest()
        return self.folder / f"{key[0]}-{digest[:24]}"
