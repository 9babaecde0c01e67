"""Find the motion file that a table's cell names, however it was typed."""

import os
import unicodedata
from functools import cached_property
from pathlib import Path, PureWindowsPath

from kinescribe.errors import InputError, some_of
from kinescribe.motion.readers import JSON_SUFFIXES, READERS
from kinescribe.motion.readers.keypoints.series import is_keypoints
from kinescribe.storage.folders import walk


class Finder:
    """Finds files in and below a table's folder."""

    def __init__(self, table: Path) -> None:
        self._folder = table.parent.resolve()
        self._table = self._folder / table.name

    def find(self, cell: str) -> Path:
        written = PureWindowsPath(cell)  # reads either kind of slash
        exact = os.path.normpath(self._folder / written.as_posix())
        if os.path.isfile(exact) or (os.path.isdir(exact) and is_keypoints(Path(exact))):
            return Path(exact)
        parts = tuple(map(_folded, written.parts))
        found = self._paths.get(parts) or self._endings.get(parts)
        # A path from another machine, or from the folder above, ends with the file's place in this folder.
        if not found and (written.anchor or parts[:1] == (_folded(self._folder.name),)):
            found = next(filter(None, (self._paths.get(parts[first:]) for first in range(1, len(parts)))), None)
        if not found:
            raise InputError(f"names {cell!r}, which is not in the table's folder; correct the name, or add the file")
        found = [path for path in found if path.suffix.lower() not in JSON_SUFFIXES] or found  # a take's description
        if len(found) > 1:
            names = some_of([path.relative_to(self._folder).as_posix() for path in found])
            raise InputError(f"names {cell!r}, which could be {names}; write the whole path, with its extension")
        return found[0]

    @cached_property
    def _paths(self) -> dict[tuple[str, ...], list[Path]]:
        """The files by their path from the folder, with and without the extension."""
        top = os.fsencode(self._folder)
        paths: dict[tuple[str, ...], list[Path]] = {}
        for file in walk(top, READERS)[0]:
            place = Path(os.fsdecode(os.path.relpath(file, top)))
            if place.suffix.lower() in READERS and self._folder / place != self._table:
                for form in (place, place.with_suffix("")):
                    paths.setdefault(tuple(map(_folded, form.parts)), []).append(self._folder / place)
        return paths

    @cached_property
    def _endings(self) -> dict[tuple[str, ...], list[Path]]:
        """The files by the ends of their paths, without the leading folders."""
        endings: dict[tuple[str, ...], list[Path]] = {}
        for parts, paths in self._paths.items():
            for first in range(1, len(parts)):
                endings.setdefault(parts[first:], []).extend(paths)
        return endings


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
