"""Bring an index up to date with a folder."""

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import msgspec

from kinescribe.errors import InputError
from kinescribe.files import check_output, check_room, path_as_text, sha256_of
from kinescribe.film.suffixes import FILM_SUFFIXES, is_film
from kinescribe.folders import is_under, walk
from kinescribe.library import DEFAULT_DB, store
from kinescribe.library.records import Hints, Record
from kinescribe.library.stamps import size_in, stamp_of
from kinescribe.library.store import Entry
from kinescribe.library.workers import Job, Results, on_ray, on_this_machine
from kinescribe.motion.actions import Action
from kinescribe.motion.limits import check_rate
from kinescribe.motion.model_file import fingerprint
from kinescribe.motion.readers import READERS
from kinescribe.progress import Progress, silent
from kinescribe.release import RELEASE

_SAVE_EVERY = 0.5  # seconds


@dataclass
class Indexed:
    described: int = 0
    unchanged: int = 0
    forgotten: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Path to cause, for all that still fail."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """The same for tables, arrays and scenes that hold no motion."""

    def add_failure(self, entry: Entry) -> None:
        (self.failed if entry.is_motion else self.passed_over)[path_as_text(entry.path)] = entry.failure or ""


def index(
    folder: str | PathLike[str],
    db: str | PathLike[str] = DEFAULT_DB,
    *,
    fps: float | None = None,
    skeleton: Mapping[str, str] | str | PathLike[str] | None = None,
    model: str | PathLike[str] | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    progress: Progress = silent,
) -> Indexed:
    """Describe every new or changed motion file and film under `folder` into the SQLite file `db`.

    `fps` and `skeleton` serve only the files that fail without them. `jobs` limits the cores, and `ray` is the
    address of a Ray cluster to use instead. A file that fails is listed in the result, and stops nothing.
    """
    if not os.path.isdir(folder):
        raise InputError("is not a folder; name the folder that holds the takes", folder)
    check_output(Path(db))
    check_room(Path(db))
    hints, model_path = _checked_hints(fps, skeleton, model), Path(model).absolute() if model else None
    with store.opened(Path(db), writing=True) as connection:
        run = _Run(connection, fingerprint(model_path), hints, model_path)
        actions = _actions_of(model_path)
        with store.transaction(connection):
            store.put_actions(connection, run.model, actions)
        if todo := run.plan(os.path.realpath(os.fsencode(folder))):
            progress("describing", 0, len(todo))
            run.save(on_ray(todo, ray) if ray else on_this_machine(todo, jobs), todo, progress)
    return run.result


def _checked_hints(
    fps: float | None, skeleton: Mapping[str, str] | str | PathLike[str] | None, model: str | PathLike[str] | None
) -> Hints:
    """A wrong option is one error now, and not one for each file."""
    if fps is not None:
        check_rate(fps)
    if not (skeleton or model):
        return Hints(fps)
    from kinescribe.motion.clips import Request

    return Hints(fps, dict(Request.of(skeleton=skeleton, model=model).mapping) or None)


def _actions_of(path: Path | None) -> list[Action]:
    if path is None:
        return []
    from kinescribe.motion.model import Model
    from kinescribe.motion.model_archive import load_model

    model = load_model(path)
    return model.settings.actions if isinstance(model, Model) else []


class _Run:
    def __init__(self, db: sqlite3.Connection, model: str, hints: Hints, model_path: Path | None) -> None:
        self.db, self.model, self.hints, self.model_path = db, model, hints, model_path
        self.result = Indexed()
        self.stamps: dict[bytes, str] = {}

    def plan(self, folder: bytes) -> list[Job]:
        """Settle all that needs no describing, and return the rest."""
        files, closed = walk(folder, [*READERS, *FILM_SUFFIXES])
        self.result.failed |= {path_as_text(path): cause for path, cause in closed.items()}
        with store.transaction(self.db):
            known = store.entries(self.db)
        present = set(files)
        absent = [entry for path, entry in known.items() if path not in present]
        # A file that was moved here is gone from its old place, which may be outside the folder.
        movable: dict[int, list[Entry]] = defaultdict(list)
        for old in absent if present - known.keys() else []:
            if not os.path.lexists(old.path):
                movable[old.size].append(old)
        todo, moves = [], []
        for path in files:
            entry = known.get(path)
            stamp = self.stamps[path] = stamp_of(path)
            if entry and self._is_current(entry) and entry.stamp == stamp + _companions_stamp(entry.companions):
                self._count_unchanged(entry)
            elif same := self._same_content(path, [entry] if entry else movable[size_in(stamp)]):
                moves.append((same.path, same._replace(path=path, stamp=stamp)))
                self.result.unchanged += 1
            else:
                todo.append(Job(Path(os.fsdecode(path)), self._hints_for(entry), self.model_path))
        kept = {old for old, _ in moves}
        gone = [one for one in absent if is_under(one.path, folder) and one.path not in kept]
        gone = [
            one for one in gone if not (os.path.isfile(one.path) or any(is_under(one.path, place) for place in closed))
        ]
        self.result.forgotten = sum(entry.is_motion for entry in gone)
        with store.transaction(self.db):
            store.forget(self.db, [entry.path for entry in gone])
            for move in moves:
                store.move(self.db, *move)
        return todo

    def save(self, results: Results, todo: list[Job], progress: Progress) -> None:
        """A killed run loses only what came in since the last save."""
        batch, saved_at = list[tuple[Entry, Record]](), time.monotonic()
        total, films = len(todo), sum(is_film(job.path) for job in todo)  # these come last, minutes apart
        try:
            with closing(results):
                for done, (job, record) in enumerate(results, 1):
                    batch.append((self._entry(os.fsencode(job.path), record), record))
                    if time.monotonic() - saved_at > _SAVE_EVERY or total - done <= films:
                        self._write(batch)
                        saved_at = time.monotonic()
                    progress("describing", done, total)
        finally:
            self._write(batch)

    def _write(self, batch: list[tuple[Entry, Record]]) -> None:
        """Empties `batch` first, so that a write which fails or is interrupted isn't tried again on the way out."""
        taken, batch[:] = batch[:], []
        if not taken:
            return
        with store.transaction(self.db):
            for entry, record in taken:
                store.put(self.db, entry, record)
                if entry.failure:
                    self.result.add_failure(entry)
                else:
                    self.result.described += 1

    def _entry(self, path: bytes, record: Record) -> Entry:
        companions = b"".join(other + b"\0" for other in record.companions)
        stamp = "" if record.retry else self.stamps[path] + _companions_stamp(companions)
        hints = msgspec.json.encode(self.hints if record.failure else record.hints).decode()
        size = size_in(self.stamps[path])
        return Entry(
            path, size, stamp, record.sha256, RELEASE, self.model, hints, companions, record.failure, record.is_motion
        )

    def _count_unchanged(self, entry: Entry) -> None:
        if entry.failure:
            self.result.add_failure(entry)
        else:
            self.result.unchanged += 1

    def _is_current(self, entry: Entry, touched: bool = False) -> bool:
        if (entry.release, entry.model) != (RELEASE, self.model):
            return False
        # Hints for new files must not retime the old ones, unless the user touched those.
        is_settled = not entry.failure and (entry.hints == "{}" or not touched)
        return is_settled or self._hints_for(entry) == entry.needed_hints

    def _hints_for(self, entry: Entry | None) -> Hints:
        """Those given now, or else those that the file needed before."""
        before = entry.needed_hints if entry else Hints()
        return Hints(self.hints.fps or before.fps, self.hints.skeleton or before.skeleton)

    def _same_content(self, path: bytes, candidates: list[Entry]) -> Entry | None:
        """The candidate that was only touched or moved, taken off the list."""
        size = size_in(self.stamps[path])
        usable = [
            one
            for one in candidates
            if one.size == size and one.sha256 and not one.companions and self._is_current(one, one.path == path)
        ]
        with suppress(OSError):
            digest = sha256_of(Path(os.fsdecode(path))) if usable else None
            if same := next((entry for entry in usable if entry.sha256 == digest), None):
                candidates.remove(same)
                return same
        return None


def _companions_stamp(companions: bytes) -> str:
    return "".join(" " + stamp_of(path) for path in companions.split(b"\0")[:-1])
