"""Finding the saved corrections of a take or a film, whatever their files are called, and naming new ones."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import msgspec

from kinescribe.description import Description
from kinescribe.errors import InputError
from kinescribe.storage.descriptions import load
from kinescribe.storage.text_files import decoded

CARRY_OVER = "to keep them, run `kinescribe view` with --carry-over"

_OPENING_BYTES = 4096
_DIGEST = re.compile(r'"sha256"\s*:\s*"(\w*)"')
_PATH = re.compile(r'"path"\s*:\s*("(?:[^"\\]|\\.)*")')


_ALWAYS_TRIED = 5


class Saved(NamedTuple):
    path: Path
    description: Description


@dataclass
class Corrections:
    """A source's saved corrections. In each list, files with `view`'s own names come first, and then the newest."""

    current: list[Saved] = field(default_factory=list)
    earlier: list[Saved] = field(default_factory=list)
    """Corrections of an earlier version: a file with the same name and other content."""
    unreadable: list[InputError] = field(default_factory=list)

    def of_clip(self, clip: str | None) -> "Corrections":
        current, earlier = (
            [one for one in own if one.description.source.clip == clip] for own in (self.current, self.earlier)
        )
        return Corrections(current, earlier, self.unreadable)

    def notes(self) -> list[str]:
        """Notes on the unreadable files, and on an earlier version's corrections where a clip has no current ones."""
        corrected = {one.description.source.clip for one in self.current}
        earlier = {one.description.source.clip: one.path for one in reversed(self.earlier)}
        advice = f"holds corrections for an earlier version of its source; {CARRY_OVER}"
        return [
            *(f"{path} {advice}" for clip, path in earlier.items() if clip not in corrected),
            *(f"{error.path} may hold corrections, but {error.cause}" for error in self.unreadable),
        ]


class SavedDescriptions:
    """An index of JSON files by the source that each describes. A file is read whole only when it is asked for."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._by_digest, self._by_place = defaultdict[str, list[Path]](list), defaultdict[Path, list[Path]](list)
        for path in paths:
            if source := source_named_in(path):
                digest, name = source
                self._by_digest[digest].append(path)
                was_renamed = not os.path.exists(path.parent / name)
                for one in {name, *[path.stem + PureWindowsPath(name).suffix] * was_renamed}:
                    self._by_place[path.parent / one].append(path)

    @classmethod
    def in_folder(cls, folder: Path) -> "SavedDescriptions":
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        return cls(folder / name for name in names if name.lower().endswith(".json") and name[0] != ".")

    def __bool__(self) -> bool:
        return bool(self._by_digest)

    def corrections_of(self, source: Path, digest: str) -> Corrections:
        found = Corrections()
        paths = {*self._by_digest.get(digest, ()), *self._by_place.get(source, ())}
        for path in sorted(paths, key=lambda path: (-_modified(path), path)):
            try:
                description = load(path)
            except InputError as error:
                found.unreadable.append(error)
                continue
            if description.holds_work:
                is_current = description.source.sha256 == digest
                (found.current if is_current else found.earlier).append(Saved(path, description))
        for saved in (found.current, found.earlier):
            saved.sort(key=lambda one: one.path not in usual_names(source, one.description.source.clip))
        return found


def source_named_in(path: Path) -> tuple[str, str] | None:
    """The digest and file name of a description's source, even if its JSON is broken. None for any other file."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            content = file.read(_OPENING_BYTES)
            letters = content.replace(b"\0", b"")  # of UTF-16
            if b'"sha256"' not in letters:
                if b'"cues"' not in letters:
                    return None
                content += file.read()  # a tool has sorted the keys
    except OSError:
        return None
    text, named = decoded(content), ""
    if written := _PATH.search(text):
        with suppress(msgspec.DecodeError):
            named = msgspec.json.decode(written[1])
    return (digest[1], PureWindowsPath(named).name) if (digest := _DIGEST.search(text)) else None


def _modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0.0


def usual_names(source: Path, clip: str | None) -> Iterator[Path]:
    """The names for a source's corrections, in order of preference. The last one is not taken yet."""
    part = "." + re.sub(r"[^\w-]+", "_", clip)[:60] if clip else ""
    if source.suffix.lower() == ".json":  # keypoints, whose own name is taken
        source = source.with_suffix(".description")
    elif not os.path.isdir(source):
        yield source.with_name(f"{source.stem}{part}.json")
    yield source.with_name(f"{source.name}{part}.json")
    for number in count(2):
        yield (path := source.with_name(f"{source.name}{part}.{number}.json"))
        if number >= _ALWAYS_TRIED and not os.path.lexists(path):
            return


def free_name(source: Path, clip: str | None) -> Path:
    return next(path for path in usual_names(source, clip) if not os.path.lexists(path))
