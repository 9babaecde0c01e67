"""`index` and `find`, each against itself."""

import shutil
import sqlite3
import tarfile
from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from benchmarks.speed.table import Row, times
from benchmarks.speed.timing import Timing, kinescribe, race, run

PACKAGES = ("numpy", "onnxruntime", "loky")

_TAKES, _COPIES = 1000, 100
_NUMBERED = ("files", "clips", "events", "traces")
_QUERIES = (
    "walks",
    "sword attack",
    "kicks with the left leg",
    "walks then sits down",
    "walks then stands",
    "stands then walks then turns",
    "walks without turning",
    "waves seven times with both hands while walking backward",
)


@cache
def _library(data: Path, scratch: Path) -> Path:
    """Every BVH take of the smaller sets, made up to the number from Bandai Namco's."""
    folder = scratch / "bvh"
    for source in ("accad", "cmu", "cmu_extra", "hdm05", "sfu", "bandai_namco"):
        for archive in sorted((data / source).glob("*.tar.xz")):
            with tarfile.open(archive) as members:
                members.extractall(folder / source, filter="data")
    bandai = sorted((folder / "bandai_namco").iterdir())
    spare = sum(1 for _ in folder.glob("*/*")) - _TAKES
    for place in range(spare):
        bandai[place * len(bandai) // spare].unlink()
    return folder


def _first_index(folder: Path, db: Path, cores: int | None = None) -> Timing:
    db.unlink(missing_ok=True)
    timing = run(kinescribe("index", folder, "--db", db), cores)
    if f" {_TAKES} described" not in timing.output:
        raise SystemExit(f"not every take was described: {timing.output}")
    return timing


def multiply(small: Path, large: Path, copies: int) -> None:
    """Describing so many takes would take too long, so each row is copied, under a new path."""
    shutil.copy(small, large)
    with closing(sqlite3.connect(large)) as db, db:
        db.execute("ATTACH ? AS small", (str(small),))
        last = {table: db.execute(f"SELECT max(id) FROM {table}").fetchone()[0] for table in _NUMBERED}
        for table in (*_NUMBERED, "words", "traits", "gists", "figures"):
            columns = [row[1] for row in db.execute(f"PRAGMA small.table_info({table})")]
            steps = {"id": last.get(table), "file": last["files"], "clip": last["clips"]}
            changed = {column: f"{column} + ?1 * {step}" for column, step in steps.items()}
            changed["path"] = "CAST(path || ?1 AS BLOB)"
            values = ", ".join(changed.get(column, column) for column in columns)
            db.executemany(f"INSERT INTO {table} SELECT {values} FROM small.{table}", zip(range(1, copies)))


def index(data: Path, scratch: Path) -> Iterator[Row]:
    folder, db = _library(data, scratch), scratch / "small.db"
    first, again = partial(_first_index, folder, db), kinescribe("index", folder, "--db", db)
    one, two, unchanged = race(partial(first, 1), partial(first, 2), again, repeats=3, warm_up=False)
    ratio = one.seconds / two.seconds
    yield Row(f"{_TAKES:,} takes", two, f"{times(ratio)} one core's speed", times(1.8), ratio >= 1.8)
    ratio = two.seconds / unchanged.seconds
    yield Row("Again, unchanged", unchanged, f"{times(ratio)} the first run's speed", times(20), ratio >= 20)


def find(data: Path, scratch: Path) -> Iterator[Row]:
    """The row is that of the search which slows down most in the larger index."""
    folder, small, large = _library(data, scratch), scratch / "small.db", scratch / "large.db"
    run(kinescribe("index", folder, "--db", small))
    multiply(small, large, _COPIES)
    searches = [*([query] for query in _QUERIES), ["--like", folder / "cmu" / "05_13.bvh"]]
    pairs = [race(*(kinescribe("find", *search, "--db", db) for db in (large, small))) for search in searches]
    for search, (many, few) in zip(searches, pairs, strict=True):
        print(f"{search[0]}: {many.seconds:.2f} s against {few.seconds:.2f} s")
    many, few = max(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)
    ratio = many.seconds / few.seconds
    yield Row(f"{_TAKES * _COPIES:,} takes", many, f"{times(ratio)} searching {_TAKES:,}", times(2), ratio <= 2)


MEASURES = {"index": index, "find": find}
