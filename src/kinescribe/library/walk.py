"""The files under a folder that may hold motion or film, and whether they have changed."""

import os

from kinescribe.film.suffixes import FILM_SUFFIXES
from kinescribe.motion.readers import READERS

_SUFFIXES = tuple(map(os.fsencode, (*READERS, *FILM_SUFFIXES)))


def walk(folder: bytes) -> tuple[list[bytes], dict[bytes, str]]:
    """The files, and why each folder that couldn't be listed wasn't. Hidden names are passed over."""
    files, closed, seen = [], {}, {folder}
    folders = [folder]
    while folders:
        current = folders.pop()
        try:
            with os.scandir(current) as listing:
                found = [entry for entry in listing if not entry.name.startswith(b".")]
        except OSError as error:
            closed[current] = f"can't be listed ({error.strerror}); check its permissions"
            continue
        for entry in found:
            if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                real = os.path.realpath(entry.path)
                # A link into the folder itself, or above it, would list files twice.
                if not entry.is_symlink() or not any(is_under(real, top) or is_under(top, real) for top in seen):
                    seen |= {real} if entry.is_symlink() else set()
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
