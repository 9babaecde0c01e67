"""Stamps, which show whether a file has changed without reading it."""

import hashlib
import os
from pathlib import Path
from stat import S_ISDIR

from kinescribe.storage.folders import numbered_files


def stamp_of(path: bytes) -> str:
    """A text that changes whenever the file does, even if its size and date are kept."""
    try:
        status = os.stat(path)
        if S_ISDIR(status.st_mode):
            return _of_frames(Path(os.fsdecode(path)))
    except OSError:
        return "0"
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _of_frames(folder: Path) -> str:
    """The stamp of a folder of frames, from the same files that `sha256_of` reads."""
    stamps = [stamp_of(os.fsencode(file)) for files in numbered_files(folder).values() for file in files.values()]
    return f"{sum(map(size_in, stamps))}:{hashlib.sha256(' '.join(stamps).encode()).hexdigest()[:16]}"


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])
