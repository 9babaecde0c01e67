"""Save the matching spans as clips on the user's own skeleton: a BVH's very rows, and any other as a GLB."""

import os
import re
import sqlite3
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from pathlib import Path

import msgspec
import numpy as np

from kinescribe.errors import InputError, reading
from kinescribe.export.skeleton import to_glb
from kinescribe.film.media.suffixes import is_film
from kinescribe.library.naming import without_rig
from kinescribe.library.records import Hints, Match
from kinescribe.motion.clip_choice import by_clip
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers import Given, read_takes
from kinescribe.motion.readers.skeletons.bvh import excerpt
from kinescribe.motion.readers.skeletons.mvnx_skeleton import with_skeleton
from kinescribe.storage.files import sha256_of, write_atomically

_NO_SKELETON = "has no skeleton with rotations to cut; take those frames in the program that made it"


def cut_all(db: sqlite3.Connection, matches: list[Match], folder: Path) -> list[str]:
    """Save each match as a clip, and return notes. A take that fails is reported after the others are saved."""
    saved, faults, read = set(), list[InputError](), lru_cache(1)(read_takes)
    for match in sorted(matches, key=lambda match: match.path):
        try:
            saved.add(_cut(db, match, folder, read))
        except InputError as error:
            faults.append(error)
    others = [fault for fault in faults if fault.cause == _NO_SKELETON]
    if failed := [fault for fault in faults if fault not in others or not saved]:
        raise failed[0]
    return [f"saved {len(saved)} in {folder}" + f"; {len(others)} can't be cut, being films or points" * bool(others)]


def _cut(db: sqlite3.Connection, match: Match, folder: Path, read: Callable[[Path, Given], list[Take]]) -> Path:
    """Save one match. A file that is already there is never replaced."""
    source = Path(match.path)
    with reading(source):
        if is_film(source):
            raise InputError(_NO_SKELETON)
        digest, hints = db.execute("SELECT sha256, hints FROM files WHERE path = ?", (os.fsencode(source),)).fetchone()
        if digest != sha256_of(source):
            raise InputError("has changed since it was indexed; run `kinescribe index` again")
        if source.suffix.lower() == ".bvh":
            stem, suffix, content = source.stem[:60], "bvh", excerpt(source, *match.frames)
        else:
            clips = by_clip(read(source, Given(msgspec.json.decode(hints, type=Hints).fps)))
            own = re.sub(r"[^\w-]+", "_", without_rig(match.clip or "")) if len(clips) > 1 else ""
            stem, suffix = "_".join(map(_shortened, filter(None, [source.stem, own]))), "glb"
            take = clips[match.clip][0]
            take = with_skeleton(source, take) if source.suffix.lower() == ".mvnx" else take
            content = _as_glb(take, match, match.clip if len(clips) > 1 else source.stem)
        for number in count(1):
            name = f"{stem}_{match.frames[0]}-{match.frames[1]}{f'_{number}' * (number > 1)}.{suffix}"
            if not os.path.lexists(folder / name):
                write_atomically(folder / name, content)
            if (folder / name).is_file() and (folder / name).read_bytes() == content:
                break
    return folder / name


def _shortened(name: str) -> str:
    """A file's name has at most 255 bytes."""
    return os.fsencode(name)[:100].decode(errors="ignore")


def _as_glb(take: Take, match: Match, name: str | None) -> bytes:
    if take.orient is None or take.rest is None:
        raise InputError(_NO_SKELETON)
    numbers = np.arange(len(take.times)) if take.frame_numbers is None else take.frame_numbers
    return to_glb(take, np.flatnonzero((numbers >= match.frames[0]) & (numbers <= match.frames[1])), name or "clip")
