"""The index file: its tables, and writing to them."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

import msgspec

from kinescribe.description import Description
from kinescribe.errors import InputError, OutputError
from kinescribe.library.naming import names_of, words_of
from kinescribe.library.records import Event, Hints, Record
from kinescribe.motion.actions import ACTIONS, Action
from kinescribe.storage.files import path_as_text

FORMAT = 2
_APPLICATION = int.from_bytes(b"kine")
_PATIENCE_SECONDS = 60
_FACTS = "side, count, direction, turn, pace"
_SCHEMA = (
    """CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, size INTEGER, stamp TEXT, sha256 TEXT,
        release TEXT, model TEXT, hints TEXT, companions BLOB, failure TEXT, is_motion INTEGER)""",
    """CREATE TABLE clips (id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        name TEXT, description BLOB)""",
    """CREATE TABLE events (id INTEGER PRIMARY KEY, clip INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE,
        person TEXT, action TEXT, side TEXT, count INTEGER, direction TEXT, turn REAL, pace TEXT,
        start REAL, end REAL, first_frame INTEGER, last_frame INTEGER, weight REAL, text TEXT)""",
    """CREATE TABLE traces (id INTEGER PRIMARY KEY, clip INTEGER NOT NULL REFERENCES clips ON DELETE CASCADE,
        model TEXT, signatures BLOB, frames BLOB, rows BLOB)""",
    "CREATE VIRTUAL TABLE film_text USING fts5(text, tokenize = 'porter unicode61')",
    "CREATE INDEX clips_of_file ON clips (file)",
    "CREATE INDEX traces_of_clip ON traces (clip)",
    # These three hold all that a search sifts by, so that it reads the tables only for its answers.
    "CREATE INDEX signatures ON traces (model, id, signatures)",
    f"CREATE INDEX best_events ON events (action, weight DESC, clip, person, start, end, {_FACTS})",
    f"CREATE INDEX clip_events ON events (clip, action, start, end, person, weight, {_FACTS})",
    """CREATE TRIGGER film_text_added AFTER INSERT ON events WHEN new.action IS NULL
        BEGIN INSERT INTO film_text (rowid, text) VALUES (new.id, new.text); END""",
    """CREATE TRIGGER film_text_removed AFTER DELETE ON events WHEN old.action IS NULL
        BEGIN DELETE FROM film_text WHERE rowid = old.id; END""",
    f"PRAGMA application_id = {_APPLICATION}",
    "PRAGMA user_version = 1",
)
"""Format 1. A new index starts as one, and is then migrated as an old one is."""
_ADDED_IN_2 = (
    "CREATE TABLE {}.words (word TEXT, clip INTEGER, weight REAL, PRIMARY KEY (word, clip)) WITHOUT ROWID",
    """CREATE TABLE {}.traits (clip INTEGER PRIMARY KEY, seconds REAL, loops INTEGER, root_motion INTEGER, rig TEXT,
        first_frame INTEGER, last_frame INTEGER, windows BLOB, poses BLOB)""",
    "CREATE TABLE {}.gists (clip INTEGER PRIMARY KEY, gists BLOB)",
    "CREATE TABLE {}.figures (clip INTEGER PRIMARY KEY, figure BLOB)",
    "CREATE INDEX {}.words_of_clip ON words (clip)",
)
_KEPT_UP_IN_2 = (
    "CREATE INDEX files_by_content ON files (sha256)",
    """CREATE TRIGGER clip_removed AFTER DELETE ON clips BEGIN
        DELETE FROM words WHERE clip = old.id; DELETE FROM traits WHERE clip = old.id;
        DELETE FROM gists WHERE clip = old.id; DELETE FROM figures WHERE clip = old.id; END""",
    "PRAGMA user_version = 2",
)


class Entry(NamedTuple):
    """A row of `files`."""

    path: bytes
    size: int
    stamp: str
    sha256: str
    release: str
    model: str
    hints: str
    companions: bytes
    """Paths, each ended by a zero byte."""
    failure: str | None
    is_motion: bool

    @property
    def needed_hints(self) -> Hints:
        return msgspec.json.decode(self.hints, type=Hints)


@contextmanager
def opened(path: Path, writing: bool) -> Iterator[sqlite3.Connection]:
    """Connect to an index. Writing creates a missing file, and never touches one that is something else.

    A reader has one view of the index throughout, whatever another command is writing.
    """
    if not writing and not os.path.exists(path):
        raise InputError("doesn't exist; run `kinescribe index FOLDER` first, or name an index with --db", path)
    # A reader needs to write too, where it has to roll back what a killed run left half done.
    address = f"{path.absolute().as_uri()}?mode={'rwc' if writing else 'rw'}"
    try:
        with closing(sqlite3.connect(address, timeout=1, uri=True, isolation_level=None)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            if writing:
                with transaction(db):
                    _check_format(db, path, writing)
            else:
                db.execute("BEGIN")
                _check_format(db, path, writing)
            yield db
    except sqlite3.Error as error:
        if not isinstance(error, sqlite3.OperationalError):
            raise InputError(f"is damaged or not an index ({error}); index again with another --db", path) from error
        raise (OutputError if writing else InputError)(_cause_of(error, writing), path) from error


def _cause_of(error: sqlite3.OperationalError, writing: bool) -> str:
    if _is(error, sqlite3.SQLITE_BUSY):
        return f"has been locked by another program for {_PATIENCE_SECONDS} s; close that, and run this again"
    if _is(error, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) and writing:
        return f"can't be written ({error}); free some space and run this again, to go on from what was saved"
    if _is(error, sqlite3.SQLITE_READONLY) and not writing:
        return "was being written when its run was killed, and is read-only here; index again where it can be written"
    return f"can't be used ({error}); check its permissions, its folder and its space"


def _is(error: sqlite3.OperationalError, *codes: int) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in codes


def _execute_waiting(db: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    """Wait for a lock a second at a time, since SQLite's own wait is deaf to Ctrl-C."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return db.execute(statement)
        except sqlite3.OperationalError as error:
            if not _is(error, sqlite3.SQLITE_BUSY) or time.monotonic() > deadline:
                raise


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """An exclusive transaction. A writer does everything inside one, so that it waits for locks only here."""
    _execute_waiting(db, "BEGIN EXCLUSIVE")
    with db:
        yield


def _check_format(db: sqlite3.Connection, path: Path, writing: bool) -> None:
    _execute_waiting(db, "PRAGMA schema_version").fetchall()  # this first read rolls back a killed run
    if not path.stat().st_size:
        if not writing:
            raise InputError("is empty so far; run `kinescribe index FOLDER`, or wait for it", path)
        for statement in _SCHEMA:
            db.execute(statement)
    application, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
    if application != _APPLICATION:
        raise InputError("is not a kinescribe index; choose another name with --db", path)
    if version > FORMAT:
        raise InputError(f"is in format {version}, and this release reads up to {FORMAT}; upgrade kinescribe", path)
    if version == 1:
        _migrate(db, writing)


def _migrate(db: sqlite3.Connection, writing: bool) -> None:
    """Add format 2's tables, with all that format 1 knows. A reader gets temporary ones, and the file is unchanged."""
    for statement in (*(one.format("main" if writing else "temp") for one in _ADDED_IN_2), *_KEPT_UP_IN_2 * writing):
        db.execute(statement)
    for (file,) in db.execute("SELECT DISTINCT file FROM clips").fetchall():
        _put_names(db, file)
    db.execute(
        "INSERT INTO traits (clip, seconds, rig, first_frame, last_frame) "
        "SELECT clip, max(end), '', min(first_frame), max(last_frame) FROM events GROUP BY clip"
    )


def _put_names(db: sqlite3.Connection, file: int) -> None:
    clips = db.execute(
        "SELECT clips.id, name, path FROM clips JOIN files ON files.id = file WHERE file = ?", (file,)
    ).fetchall()
    for clip, name, path in clips:
        words = words_of(names_of(PurePath(path_as_text(path)), name, len(clips)))
        db.execute("DELETE FROM words WHERE clip = ?", (clip,))
        db.executemany("INSERT INTO words VALUES (?, ?, ?)", [(word, clip, weight) for word, weight in words.items()])


def entries(db: sqlite3.Connection) -> dict[bytes, Entry]:
    return {row[0]: Entry(*row) for row in db.execute(f"SELECT {', '.join(Entry._fields)} FROM files")}


def put_actions(db: sqlite3.Connection, model: str, actions: Iterable[Action]) -> None:
    """Note a model's actions beyond the bundled ones. An index has this table only once it has met some."""
    if rows := [(model, msgspec.json.encode(action)) for action in actions if action.name not in ACTIONS]:
        db.execute("CREATE TABLE IF NOT EXISTS taught (model TEXT, action BLOB, UNIQUE (model, action))")
        db.executemany("INSERT OR IGNORE INTO taught VALUES (?, ?)", rows)


def taught_actions(db: sqlite3.Connection) -> tuple[Action, ...]:
    """The taught actions of the models that described the takes now in the index."""
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'taught'").fetchone():
        return ()
    in_use = "EXISTS (SELECT 1 FROM traces WHERE traces.model = taught.model)"
    rows = db.execute(f"SELECT DISTINCT action FROM taught WHERE {in_use}")
    return tuple(msgspec.json.decode(action, type=Action) for (action,) in rows)


def forget(db: sqlite3.Connection, paths: list[bytes]) -> None:
    db.executemany("DELETE FROM files WHERE path = ?", zip(paths))


def move(db: sqlite3.Connection, old_path: bytes, entry: Entry) -> None:
    """Give an entry whose content is unchanged a new path or stamp."""
    db.execute("UPDATE OR IGNORE files SET path = ?, stamp = ? WHERE path = ?", (entry.path, entry.stamp, old_path))
    for (file,) in db.execute("SELECT id FROM files WHERE path = ?", (entry.path,)).fetchall():
        _put_names(db, file)


def put(db: sqlite3.Connection, entry: Entry, record: Record) -> None:
    """A file that is described again keeps its number, and its clips theirs, since an open page may hold them."""
    file = next((number for (number,) in db.execute("SELECT id FROM files WHERE path = ?", (entry.path,))), None)
    numbers = dict(db.execute("SELECT name, id FROM clips WHERE file = ?", (file,)))
    forget(db, [entry.path])
    file = db.execute(f"INSERT INTO files VALUES (?{', ?' * len(entry)})", (file, *entry)).lastrowid
    for clip in sorted(record.clips, key=lambda clip: clip.name not in numbers):
        row = numbers.get(clip.name), file, clip.name, clip.description
        number = db.execute("INSERT INTO clips VALUES (?, ?, ?, ?)", row).lastrowid
        db.executemany(
            f"INSERT INTO events VALUES (NULL, ?{', ?' * len(Event.__struct_fields__)})",
            [(number, *msgspec.structs.astuple(event)) for event in clip.events],
        )
        db.executemany(
            "INSERT INTO traces VALUES (NULL, ?, ?, ?, ?, ?)",
            [
                (number, entry.model, one.signatures, msgspec.msgpack.encode(one.frames), one.rows)
                for one in clip.traces
            ],
        )
        own = clip.traits
        traits = (
            own.seconds,
            own.loops,
            own.root_motion,
            own.rig,
            *own.frames,
            msgspec.msgpack.encode(clip.windows),
            own.poses,
        )
        db.execute("INSERT INTO traits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, *traits))
        if clip.gists:
            db.execute("INSERT INTO gists VALUES (?, ?)", (number, clip.gists))
            db.execute("INSERT INTO figures VALUES (?, ?)", (number, own.figure))
    _put_names(db, file or 0)


def description_of(db: sqlite3.Connection, clip: int) -> Description:
    (stored,) = db.execute("SELECT description FROM clips WHERE id = ?", (clip,)).fetchone()
    try:
        return msgspec.json.decode(zlib.decompress(stored), type=Description)
    except (zlib.error, msgspec.DecodeError) as error:
        raise sqlite3.DatabaseError("a stored take can't be read") from error


def clip_called(db: sqlite3.Connection, path: str, name: str | None) -> int | None:
    asked = "SELECT clips.id FROM files JOIN clips ON files.id = file WHERE path = ? AND name IS ?"
    return next((clip for (clip,) in db.execute(asked, (os.fsencode(path), name))), None)


def place_of(db: sqlite3.Connection, clip: int) -> tuple[str, str | None, str]:
    """A clip's path and name, and its file's digest."""
    asked = "SELECT path, name, sha256 FROM clips JOIN files ON files.id = file WHERE clips.id = ?"
    path, name, digest = db.execute(asked, (clip,)).fetchone()
    return os.fsdecode(path), name, digest
