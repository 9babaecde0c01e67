"""The user's tags. They are kept in a file of their own beside the index, so no indexing can lose them.

A tag holds on to its file's content and to its path, so it follows a file that is moved, or one that is exported again.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from kinescribe.errors import InputError, reading
from kinescribe.library import store
from kinescribe.storage.files import path_as_text, write_atomically

FORMAT, LONGEST = 1, 60
Verdict = Literal["accept", "reject", "remove"]


class Tagged(msgspec.Struct, omit_defaults=True):
    path: str
    sha256: str
    clip: str | None = None
    tags: list[str] = []
    rejected: list[str] = []
    """The tags that were suggested for it and turned down."""


class _File(msgspec.Struct):
    format: int
    clips: list[Tagged]


class Tags:
    def __init__(self, path: Path) -> None:
        self.path = path

    @staticmethod
    def beside(db: Path) -> "Tags":
        return Tags(db.with_name(f"{db.stem}.tags.json"))

    def by_clip(self, db: sqlite3.Connection) -> dict[int, Tagged]:
        """For the clips that are in the index. A copy of a tagged file has its tags too."""
        found = defaultdict[int, list[Tagged]](list)
        for entry in self._read():
            for clip in _clips_of(db, entry):
                found[clip].append(entry)
        return {clip: _joined(own) for clip, own in found.items()}

    def give(self, db: sqlite3.Connection, clip: int, typed: str, verdict: Verdict) -> Tagged:
        """Accept, reject or remove a tag. One that differs only in letter case from a tag in use is that tag."""
        tag = " ".join(typed.split())
        if not 0 < len(tag) <= LONGEST or not tag.isprintable():
            raise InputError(f"a tag is 1 to {LONGEST} printable characters; type another")
        with self._changing(db) as entries:
            tag = next((one for entry in entries for one in entry.tags if one.casefold() == tag.casefold()), tag)
            path, name, digest = store.place_of(db, clip)
            own = [entry for entry in entries if entry.clip == name and clip in _clips_of(db, entry)]
            joined = _joined([Tagged(path_as_text(path), digest, name), *own])
            joined.tags = [one for one in joined.tags if one != tag] + [tag] * (verdict == "accept")
            joined.rejected = [one for one in joined.rejected if one != tag] + [tag] * (verdict == "reject")
            entries[:] = [entry for entry in entries if entry not in own] + [joined] * bool(
                joined.tags or joined.rejected
            )
        return joined

    def follow_files(self, db: sqlite3.Connection) -> None:
        """Note where each tagged file now is, and its content, so that it can change again. Nothing is dropped."""
        if os.path.exists(self.path):
            with self._changing(db) as entries:
                for entry in entries:
                    if clips := _clips_of(db, entry):
                        path, _, entry.sha256 = store.place_of(db, clips[0])
                        entry.path = path_as_text(path)

    @contextmanager
    def _changing(self, db: sqlite3.Connection) -> Iterator[list[Tagged]]:
        with store.transaction(db):  # the index's lock keeps two commands from writing over each other's tags
            entries = self._read()
            before = msgspec.json.encode(entries)
            yield entries
            if msgspec.json.encode(entries) != before:
                write_atomically(self.path, msgspec.json.format(msgspec.json.encode(_File(FORMAT, entries))) + b"\n")

    def _read(self) -> list[Tagged]:
        if not os.path.exists(self.path):
            return []
        with reading(self.path):
            try:
                stored = msgspec.json.decode(self.path.read_text(encoding="utf-8-sig"), type=_File)
            except (msgspec.DecodeError, UnicodeError) as error:
                raise InputError(f"can't be read as tags ({error}); mend it, or move it away") from error
            if stored.format > FORMAT:
                raise InputError(f"holds tags in a newer format ({stored.format}); upgrade kinescribe")
        return stored.clips


def _clips_of(db: sqlite3.Connection, entry: Tagged) -> list[int]:
    """Those with its content, the one at its path first; or else whatever is now at its path."""
    asked = "SELECT clips.id FROM files JOIN clips ON files.id = file WHERE sha256 = ? AND name IS ? ORDER BY path != ?"
    same = [clip for (clip,) in db.execute(asked, (entry.sha256, entry.clip, os.fsencode(entry.path)))]
    return same or list(filter(None, [store.clip_called(db, entry.path, entry.clip)]))


def _joined(entries: list[Tagged]) -> Tagged:
    tags = list(dict.fromkeys(tag for entry in entries for tag in entry.tags))
    rejected = list(dict.fromkeys(tag for entry in entries for tag in entry.rejected if tag not in tags))
    return msgspec.structs.replace(entries[0], tags=tags, rejected=rejected)
