"""The files in and below a folder. Paths are bytes, since a name need not be text."""

import os
import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path

_NUMBERED = re.compile(r"(.*?)(\d{1,18})(_keypoints.*|\D*)\.json", re.IGNORECASE)


def walk(top: bytes, suffixes: Iterable[str]) -> tuple[list[bytes], dict[bytes, str]]:
    """The files that have one of `suffixes`, and the cause for each folder that can't be listed. Skips hidden names."""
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


def numbered_files(folder: Path) -> dict[str, dict[int, Path]]:
    """Each run of JSON files whose names differ only in a number, in order, by the rest of the name."""
    runs: dict[str, dict[int, Path]] = {}
    with os.scandir(folder) as listing:
        found = [_NUMBERED.fullmatch(entry.name) for entry in listing if entry.name[0] != "." and entry.is_file()]
    for name in sorted(filter(None, found), key=lambda name: (name[1], name[3], int(name[2]), name[0])):
        run = name[1].rstrip("_-. ") + name[3].removeprefix("_keypoints")
        runs.setdefault(run, {})[int(name[2])] = folder / name[0]
    return {name: files for name, files in runs.items() if len(files) > 1}


def with_its_name(path: Path) -> Path:
    """Resolve a path such as `.` or `..`, so that its name and its parent are the folder's real ones."""
    return path.resolve() if path.name in ("", os.pardir) else path


def is_under(path: bytes, folder: bytes) -> bool:
    return path == folder or path.startswith(os.path.join(folder, b""))
