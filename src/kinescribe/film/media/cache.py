"""Slow results kept on disk, so that a second run takes seconds and an interrupted one resumes."""

import ast
import hashlib
import logging
import os
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

from kinescribe.errors import OutputError, printable
from kinescribe.release import RELEASE
from kinescribe.storage.files import write_atomically

Value = TypeVar("Value")

_SOURCE = Path(__file__).parents[__name__.count(".")]


class Cache:
    """One film's results. A key holds everything that its value depends on, apart from the film."""

    def __init__(self, film_digest: str, root: Path | None = None) -> None:
        root = root or Path(os.environ.get("KINESCRIBE_CACHE") or user_cache_path("kinescribe"))
        self.folder = root / film_digest[:20]
        self._warned = False

    def get(self, key: tuple[object, ...], kind: type[Value]) -> Value | None:
        """The stored value, or None if it is missing or damaged."""
        try:
            checksum, content = msgspec.msgpack.decode(self._path(key).read_bytes(), type=tuple[int, bytes])
            return msgspec.msgpack.decode(content, type=kind) if zlib.crc32(content) == checksum else None
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: tuple[object, ...], value: Value) -> Value:
        """Store a value and return it. If the cache can't be written, warn once and go on."""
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

    def computed(self, key: tuple[object, ...], kind: type[Value], compute: Callable[[], Value]) -> Value:
        """The stored value, or else a new one, which is then stored."""
        stored = self.get(key, kind)
        return self.put(key, compute()) if stored is None else stored

    def _path(self, key: tuple[object, ...]) -> Path:
        # Another release may compute another result.
        digest = hashlib.sha256(msgspec.msgpack.encode((RELEASE, key))).hexdigest()
        return self.folder / f"{key[0]}-{digest[:24]}"


@cache
def source_digest(module: str) -> str:
    """A digest of a module's source and of ours that it imports, so that editing a prompt changes a cache key."""
    sources, waiting = dict[str, bytes](), [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (file := _SOURCE / f"{name.replace('.', '/')}.py").is_file():
            sources[name] = file.read_bytes()
            for node in ast.walk(ast.parse(sources[name])):
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("kinescribe"):
                    waiting += [f"{node.module}", *(f"{node.module}.{one.name}" for one in node.names)]
    return hashlib.sha256(msgspec.msgpack.encode(sources)).hexdigest()
