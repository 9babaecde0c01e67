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

from kinescribe.errors import InputError, KinescribeError
from kinescribe.film.media.suffixes import is_film
from kinescribe.library import DEFAULT_DB, store
from kinescribe.library.index.listing import is_there, listing_of
from kinescribe.library.index.workers import Job, Results, on_ray, on_this_machine
from kinescribe.library.records import Hints, Record
from kinescribe.library.stamps import size_in, stamp_of
from kinescribe.library.store import Entry
from kinescribe.library.tags import Tags
from kinescribe.motion.actions import Action
from kinescribe.motion.kinematics.limits import check_rate
from kinescribe.motion.model.bundled import fingerprint
from kinescribe.progress import Progress, silent
from kinescribe.release import RELEASE
from kinescribe.storage.corrections import Corrections, SavedDescriptions
from kinescribe.storage.files import check_output, check_room, path_as_text, sha256_of
from kinescribe.storage.folders import is_under

_SAVE_EVERY = 0.5  # seconds


@dataclass
class Indexed:
    described: int = 0
    unchanged: int = 0
    forgotten: int = 0
    failed: dict[str, str] = field(default_factory=dict)
    """Path to cause, for all that still fail, whole or in some clips."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """Path to cause, for tables, arrays and scenes that hold no motion."""
    notes: list[str] = field(default_factory=list)
    """Notes on corrections that couldn't be used."""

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
        with suppress(KinescribeError):  # the search that next needs them says what is wrong
            Tags.beside(Path(db)).follow_files(connection)
    return run.result


def _checked_hints(
    fps: float | None, skeleton: Mapping[str, str] | str | PathLike[str] | None, model: str | PathLike[str] | None
) -> Hints:
    """Check the options first, so that a wrong one is one error and not one for each file."""
    if fps is not None:
        check_rate(fps)
    if not (skeleton or model):
        return Hints(fps)
    from kinescribe.motion.clips import Request

    return Hints(fps, dict(Request.of(skeleton=skeleton, model=model).mapping) or None)


def _actions_of(path: Path | None) -> list[Action]:
    if path is None:
        return []
    from kinescribe.motion.model.files import load_model
    from kinescribe.motion.model.networks import Model

    model = load_model(path)
    return model.settings.actions if isinstance(model, Model) else []


class _Run:
    def __init__(self, db: sqlite3.Connection, model: str, hints: Hints, model_path: Path | None) -> None:
        self.db, self.model, self.hints, self.model_path = db, model, hints, model_path
        self.result = Indexed()
        self.stamps: dict[bytes, str] = {}
        self.corrections_stamps: dict[bytes, str] = {}

    def plan(self, folder: bytes) -> list[Job]:
        """Update the entries that need no describing, and return a job for each other file."""
        with store.transaction(self.db):
            known = store.entries(self.db)
        files, json_files, closed = listing_of(folder, {path for path, entry in known.items() if entry.is_motion})
        saved = SavedDescriptions(json_files)
        self.result.failed |= {path_as_text(path): cause for path, cause in closed.items()}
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
            corrections = self._corrections_of(path, entry, saved)
            if entry and self._is_current(entry) and entry.stamp == self._whole_stamp(path, entry.companions):
                self._count_unchanged(entry)
            elif not corrections and (same := self._same_content(path, [entry] if entry else movable[size_in(stamp)])):
                moves.append((same.path, same._replace(path=path, stamp=stamp)))
                self.result.unchanged += 1
            else:
                todo.append(Job(Path(os.fsdecode(path)), self._hints_for(entry), self.model_path, corrections))
        kept = {old for old, _ in moves}
        gone = [one for one in absent if is_under(one.path, folder) and one.path not in kept]
        gone = [one for one in gone if not (is_there(one.path) or any(is_under(one.path, place) for place in closed))]
        self.result.forgotten = sum(entry.is_motion for entry in gone)
        with store.transaction(self.db):
            store.forget(self.db, [entry.path for entry in gone])
            for move in moves:
                store.move(self.db, *move)
        return todo

    def save(self, results: Results, todo: list[Job], progress: Progress) -> None:
        """Write results in batches as they come, so that a killed run loses only the last few."""
        batch, saved_at = list[tuple[Entry, Record]](), time.monotonic()
        total, films = len(todo), sum(is_film(job.path) for job in todo)  # these come last, minutes apart
        try:
            with closing(results):
                for done, (job, record) in enumerate(results, 1):
                    batch.append((self._entry(job, record), record))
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
                self.result.described += bool(record.clips)

    def _entry(self, job: Job, record: Record) -> Entry:
        path, companions = os.fsencode(job.path), b"".join(other + b"\0" for other in record.companions)
        stamp = "" if record.retry else self._whole_stamp(path, companions)
        hints = msgspec.json.encode(job.hints if record.failure else record.hints).decode()
        size = size_in(self.stamps[path])
        return Entry(
            path, size, stamp, record.sha256, RELEASE, self.model, hints, companions, record.failure, record.is_motion
        )

    def _corrections_of(self, path: bytes, entry: Entry | None, saved: SavedDescriptions) -> tuple[Path, ...]:
        file, found = Path(os.fsdecode(path)), Corrections()
        if saved:
            is_same = entry and entry.stamp.split()[:1] == [self.stamps[path]]
            with suppress(OSError):  # describing it will say why
                found = saved.corrections_of(file, entry.sha256 if entry and is_same else sha256_of(file))
        self.result.notes += [note for note in found.notes() if note not in self.result.notes]
        self.corrections_stamps[path] = "".join(f" {stamp_of(os.fsencode(one.path))}" for one in found.current)
        return tuple(one.path for one in found.current)

    def _whole_stamp(self, path: bytes, companions: bytes) -> str:
        """The stamps of the file and of every other that its entry depends on."""
        others = "".join(f" {stamp_of(other)}" for other in companions.split(b"\0")[:-1])
        return self.stamps[path] + others + self.corrections_stamps[path]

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
        """The hints given now, or else those that the file needed before."""
        before = entry.needed_hints if entry else Hints()
        return Hints(self.hints.fps or before.fps, self.hints.skeleton or before.skeleton)

    def _same_content(self, path: bytes, candidates: list[Entry]) -> Entry | None:
        """The candidate that was only touched or moved, taken off the list."""
        size = size_in(self.stamps[path])
        usable = [
            one
            for one in candidates
            if one.size == size and one.sha256 and " " not in one.stamp and self._is_current(one, one.path == path)
        ]
        with suppress(OSError):
            digest = sha256_of(Path(os.fsdecode(path))) if usable else None
            if same := next((entry for entry in usable if entry.sha256 == digest), None):
                candidates.remove(same)
                return same
        return None
