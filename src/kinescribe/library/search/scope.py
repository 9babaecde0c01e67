"""The index as one search sees it: its clips' names, tags and gists, and which clips a filter lets through."""

import os
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.library import store
from kinescribe.library.naming import without_rig, words_of
from kinescribe.library.records import Match, Window
from kinescribe.library.search.gists import Gists
from kinescribe.library.search.names import Names
from kinescribe.library.tags import Tagged, Tags
from kinescribe.motion.kinematics.joints import Array
from kinescribe.storage.files import path_as_text

_MOST_SENTENCES = 4
_UNDER = "clip IN (SELECT clips.id FROM files JOIN clips ON files.id = file WHERE instr(path, ?) = 1)"


class Filter(msgspec.Struct, frozen=True):
    shortest: float | None = None
    longest: float | None = None
    loops: bool | None = None
    root_motion: bool | None = None
    rig: str | None = None
    folder: str | None = None

    def as_sql(self) -> tuple[str, list[object]]:
        """A condition on the table `traits`, and its values."""
        tests = ("seconds >= ?", "seconds <= ?", "loops = ?", "root_motion = ?", "rig = ?", _UNDER)
        values = *msgspec.structs.astuple(self)[:-1], self.folder and os.fsencode(os.path.join(self.folder, ""))
        given = {test: value for test, value in zip(tests, values, strict=True) if value is not None}
        return " AND ".join(given) or "1", list(given.values())


@dataclass
class Scope:
    db: sqlite3.Connection
    tags_file: Tags
    filter: Filter = Filter()  # noqa: RUF009

    @cached_property
    def names(self) -> Names:
        return Names.in_index(self.db)

    @cached_property
    def tags(self) -> dict[int, Tagged]:
        return self.tags_file.by_clip(self.db)

    @cached_property
    def tag_names(self) -> Names:
        return Names.of(
            self.names.count, ((clip, words_of((tag, 1) for tag in one.tags)) for clip, one in self.tags.items())
        )

    @cached_property
    def gists(self) -> Gists:
        return Gists.in_index(self.db)

    @cached_property
    def allowed(self) -> Array:
        """For each clip's number, whether the filter lets it through."""
        condition, values = self.filter.as_sql()
        allowed = np.full(self.names.count, not values)
        if values:
            allowed[[clip for (clip,) in self.db.execute(f"SELECT clip FROM traits WHERE {condition}", values)]] = True
        return allowed

    def windows_of(self, clip: int) -> list[Window]:
        (stored,) = self.db.execute("SELECT windows FROM traits WHERE clip = ?", (clip,)).fetchone() or (None,)
        try:
            return msgspec.msgpack.decode(stored, type=list[Window]) if stored else []
        except msgspec.DecodeError as error:
            raise sqlite3.DatabaseError("a stored take can't be read") from error

    def match(self, clip: int, window: Window | None, score: float, why: str, fits: bool = True) -> Match:
        """That part of a clip or else all of it, with the sentences that are mostly in it."""
        (path, name, _), description = store.place_of(self.db, clip), store.description_of(self.db, clip)
        if window is None:
            frames = self.db.execute("SELECT first_frame, last_frame FROM traits WHERE clip = ?", (clip,)).fetchone()
            window = Window(0, description.source.duration, frames or (0, 0))
        start, end = window.start, min(window.end, description.source.duration)
        shown = [
            cue
            for cue in description.cues
            if min(cue.end, end) - max(cue.start, start) > min(cue.end - cue.start, end - start) / 2
        ]
        texts = list(dict.fromkeys(cue.text for cue in shown))
        text = " ".join(texts[:_MOST_SENTENCES])
        return Match(path, name, start, end, window.frames, text, round(score, 3), why, fits)

    def called(self, clip: int) -> str:
        """A clip's own name if its file has several, and otherwise the file's."""
        path, name, _ = store.place_of(self.db, clip)
        asked = "SELECT count(*) FROM clips WHERE file = (SELECT file FROM clips WHERE id = ?)"
        is_one_of_several = self.db.execute(asked, (clip,)).fetchone()[0] > 1
        return without_rig(name) if name and is_one_of_several else path_as_text(Path(path).name)
