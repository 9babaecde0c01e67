"""A folder that is open in the page: its index, its tags, and the review pages opened from it."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from starlette.types import ASGIApp

from kinescribe.errors import InputError, reading
from kinescribe.extras import require
from kinescribe.film.media.suffixes import is_film
from kinescribe.library import store
from kinescribe.library.index.indexing import index
from kinescribe.library.records import Hints
from kinescribe.library.search.scope import Filter, Scope
from kinescribe.library.tags import Tags, Verdict
from kinescribe.progress import Progress, silent
from kinescribe.review.opening.opened import open_file
from kinescribe.review.server.editor import OpenClips
from kinescribe.review.server.routes import review_app
from kinescribe.storage.files import path_as_text

_GONE = "That clip is no longer in the index; search again"
_FRAMES_A_SECOND, _MOST_FRAMES, _PIXELS = 5, 30, 240 * 135


class Library:
    def __init__(self, folder: Path, db: Path, progress: Progress = silent, **options: Any) -> None:
        """It is indexed first. `options` are those of `index`."""
        self.folder, self.db, self.tags, self._options = os.path.realpath(folder), db, Tags.beside(db), options
        self.name, self.failed = path_as_text(Path(self.folder).name), dict[str, str]()
        self._reviews, self._lock, self._revisions = dict[bytes, tuple[OpenClips, ASGIApp]](), threading.Lock(), 0
        self._paths: dict[int, bytes] = {}
        """Each opened file by the number in its address, which the index may since have changed."""
        self._index(progress)

    def _index(self, progress: Progress) -> None:
        failed = index(self.folder, self.db, progress=progress, **self._options).failed
        top = os.path.join(path_as_text(self.folder), "")
        self.failed = {path.removeprefix(top): cause for path, cause in failed.items()}

    def catch_up(self) -> None:
        """Index again if a review page has been corrected."""
        with self._lock:
            if self._revisions != (now := sum(clips.revisions for clips, _ in self._reviews.values())):
                self._index(silent)
                self._revisions = now

    @contextmanager
    def scope(self, filter: Filter | None = None, clip: int | None = None) -> Iterator[Scope]:
        """`clip` is one that must still be there."""
        with store.opened(self.db, writing=False) as db:
            if clip is not None:
                _check_there(db, clip)
            yield Scope(db, self.tags, msgspec.structs.replace(filter or Filter(), folder=self.folder))

    def tag(self, clip: int, tag: str, verdict: Verdict) -> list[str]:
        with store.opened(self.db, writing=True) as db:
            _check_there(db, clip)
            return self.tags.give(db, clip, tag, verdict).tags

    def frames_of(self, clip: int, start: float, end: float) -> list[bytes]:
        """Small JPEGs of those seconds of a film, evenly spaced."""
        require("a film", "film")
        import cv2

        from kinescribe.film.media.frames import Film

        with self.scope(clip=clip) as scope:
            path = Path(store.place_of(scope.db, clip)[0])
        with reading(path):
            film, count = Film(path), int(np.clip((end - start) * _FRAMES_A_SECOND, 1, _MOST_FRAMES))
            times = np.linspace(start, max(end - 2 / film.fps, start), count, endpoint=False).tolist()
            pictures = (cv2.cvtColor(frame.picture(_PIXELS), cv2.COLOR_RGB2BGR) for _, frame in film.frames_at(times))
            return [cv2.imencode(".jpg", picture)[1].tobytes() for picture in pictures]

    def review_of(self, file: int) -> ASGIApp:
        with self._lock:
            if file not in self._paths:
                with store.opened(self.db, writing=False) as db:
                    asked = "SELECT path, hints, name FROM files JOIN clips ON files.id = file WHERE file = ?"
                    if not (row := db.execute(asked, (min(file, 2**62),)).fetchone()):
                        raise InputError(_GONE)
                path, hints, name = row
                if path not in self._reviews:
                    given = msgspec.structs.asdict(msgspec.json.decode(hints, type=Hints)) | {
                        "clip": name,
                        "model": self._options.get("model"),
                    }
                    options = {
                        key: value for key, value in given.items() if value and not is_film(Path(os.fsdecode(path)))
                    }
                    clips = OpenClips(open_file(Path(os.fsdecode(path)), None, None, silent, **options))
                    self._reviews[path] = clips, review_app(clips)
                self._paths[file] = path
            return self._reviews[self._paths[file]][1]

    def close(self) -> None:
        """Save every review, even if some fail."""
        with ExitStack() as closing:
            for clips, _ in self._reviews.values():
                closing.callback(clips.close)


def _check_there(db: sqlite3.Connection, clip: int) -> None:
    if not db.execute("SELECT 1 FROM clips WHERE id = ?", (min(clip, 2**62),)).fetchone():
        raise InputError(_GONE)
