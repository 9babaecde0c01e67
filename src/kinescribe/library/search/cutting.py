"""Save the matching spans of BVH takes as clips. The skeleton and the rows are the user's own, byte for byte."""

import os
import sqlite3
from itertools import count
from pathlib import Path

from kinescribe.errors import InputError, reading
from kinescribe.library.records import Match
from kinescribe.motion.readers.skeletons.bvh import excerpt
from kinescribe.storage.files import sha256_of, write_atomically


def cut_all(db: sqlite3.Connection, matches: list[Match], folder: Path) -> list[str]:
    """Save each match as a clip, and return notes. A take that can't be cut is reported after the others."""
    takes = [match for match in matches if match.path.lower().endswith(".bvh")]
    saved, faults = set(), []
    for match in takes:
        try:
            saved.add(_cut(db, match, folder))
        except InputError as error:
            faults.append(error)
    if faults:
        raise faults[0]
    others = len(matches) - len(takes)
    return [f"saved {len(saved)} in {folder}" + f"; {others} can't be cut, since only BVH is" * bool(others)]


def _cut(db: sqlite3.Connection, match: Match, folder: Path) -> Path:
    """Save one match. A file that is already there is never replaced."""
    source = Path(match.path)
    with reading(source):
        indexed = db.execute("SELECT sha256 FROM files WHERE path = ?", (os.fsencode(source),)).fetchone()
        if indexed != (sha256_of(source),):
            raise InputError("has changed since it was indexed; run `kinescribe index` again")
        content = excerpt(source, *match.frames)
        for number in count(1):
            name = f"{source.stem[:60]}_{match.frames[0]}-{match.frames[1]}{f'_{number}' * (number > 1)}.bvh"
            if not os.path.lexists(folder / name):
                write_atomically(folder / name, content)
            if (folder / name).is_file() and (folder / name).read_bytes() == content:
                break
    return folder / name
