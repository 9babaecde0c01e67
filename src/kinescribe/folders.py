"""The files in and below a folder. Paths are bytes, since a name need not be text."""

import os
from collections import deque
from collections.abc import Iterable


def walk(top: bytes, suffixes: Iterable[str]) -> tuple[list[bytes], dict[bytes, str]]:
    """Those with such a suffix, and why each folder that couldn't be listed wasn't. Hidden names are passed over."""
    files, closed, seen = [], {}, set()
    folders, endings = deque([top]), tuple(map(os.fsencode, suffixes))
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
            elif entry.name.lower().endswith(endings) and (entry.is_symlink() or entry.is_file()):
                files.append(entry.path)
    return sorted(files), closed


def is_under(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(os.path.join(folder, b""))
