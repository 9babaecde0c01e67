"""Whole commands, timed against each other in one run."""

import shutil
import sqlite3
import statistics
import subprocess
import sys
import tarfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.common import Result

_TAKES, _COPIES = 1000, 100
_QUERIES = (
    "walks",
    "kicks with the left leg",
    "walks then sits down",
    "walks then stands",
    "stands then walks then turns",
    "walks without turning",
    "waves seven times with both hands while walking backward",
)


def _seconds(*arguments: object, runs: int = 5) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("kinescribe"), *map(str, arguments)], check=True, capture_output=True
        )
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def _multiplied(small: Path, large: Path) -> None:
    """Describing 100,000 takes would take most of an hour, so each row is copied, under a new path."""
    shutil.copy(small, large)
    with closing(sqlite3.connect(large)) as db, db:
        db.execute("ATTACH ? AS small", (str(small),))
        for table, owner in (("files", "id"), ("clips", "file"), ("events", "clip"), ("traces", "clip")):
            columns = [row[1] for row in db.execute(f"PRAGMA small.table_info({table})")]
            changed = {"id": "id + ?1 * 100000", owner: f"{owner} + ?1 * 100000", "path": "CAST(?1 || path AS BLOB)"}
            values = ", ".join(changed.get(column, column) for column in columns)
            db.executemany(f"INSERT INTO {table} SELECT {values} FROM small.{table}", zip(range(1, _COPIES)))


def score(data: Path, scratch: Path) -> list[Result]:
    folder, small, large = scratch / "bvh", scratch / "small.db", scratch / "large.db"
    for source in ("accad", "cmu", "cmu_extra", "hdm05", "sfu", "bandai_namco"):
        for archive in sorted((data / source).glob("*.tar.xz")):
            with tarfile.open(archive) as members:
                members.extractall(folder / source, filter="data")
    bandai = sorted((folder / "bandai_namco").iterdir())
    spare = sum(1 for _ in folder.glob("*/*")) - _TAKES
    for place in range(spare):
        bandai[place * len(bandai) // spare].unlink()
    first, again = (_seconds("index", folder, "--db", small, runs=runs) for runs in (1, 5))
    _multiplied(small, large)
    searches = {query: [query] for query in _QUERIES} | {"--like": ["--like", folder / "cmu" / "05_13.bvh"]}
    times = {
        name: [_seconds("find", *search, "--db", db) for db in (small, large)] for name, search in searches.items()
    }
    listing = ", ".join(f"{name} {few:.2f} s and {many:.2f} s" for name, (few, many) in times.items())
    size = f"; {large.stat().st_size / 1e6:.0f} MB"
    return [
        Result(
            "First index of 1,000 takes over an unchanged one, in time",
            first / again,
            20,
            f"{first:.1f} s, {again:.2f} s",
        ),
        Result(
            "`find` in 1,000 takes over 100,000, in time, at worst",
            min(few / many for few, many in times.values()),
            0.5,
            listing + size,
        ),
    ]
