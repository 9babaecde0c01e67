"""The files under a folder that may hold motion or film, and whether they have changed."""

import os
from collections import deque

from kinescribe.film.suffixes import FILM_SUFFIXES
from kinescribe.motion.readers import READERS

_SUFFIXES = tuple(map(os.fsencode, (*READERS, *FILM_SUFFIXES)))


def walk(top: bytes) -> tuple[list[bytes], dict[bytes, str]]:
    """The files, and why each folder that couldn't be listed wasn't. Hidden names are passed over."""
    files, closed, seen = [], {}, set()
    folders = deque([top])
    while folders:
        folder = folders.pop()
        real = os.path.realpath(folder)
        if real in seen or (real != top and is_under(top, real)):  # a link back, or to somewhere above
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                found = sorted((entry for entry in listing if entry.name[:1] != b"."), key=lambda entry: entry.name)
        except OSError as error:
            closed[folder] = f"can't be listed ({error.strerror}); check its permissions"
            continue
        for entry in found:
            if entry.is_symlink() and os.path.isdir(entry):
                folders.appendleft(entry.path)  # last, so that a folder is listed by its own path where it has one
            elif entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            elif entry.name.lower().endswith(_SUFFIXES) and (entry.is_symlink() or entry.is_file()):
                files.append(entry.path)
    return sorted(files), closed


def is_under(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(os.path.join(folder, b""))


def stamp_of(path: bytes) -> str:
    """It changes whenever the file does, even if its size and date are kept."""
    try:
        status = os.stat(path)
    except OSError:
        return "0"
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])
