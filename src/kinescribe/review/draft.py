"""A description being corrected: its history, and the file that it is kept in."""

import os
import tempfile
from collections import deque
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.options import Options
from kinescribe.export.stored import to_json
from kinescribe.files import path_as_text, write_atomically, writing
from kinescribe.review.applying import applied
from kinescribe.review.edits import Edit

MAX_UNDO = 500
Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """It changes when the file does. None if there is no file."""
    if not os.path.exists(path):
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


class Draft:
    def __init__(self, description: Description, path: Path, stamp: Stamp = None) -> None:
        """`stamp` is of the file as it was when it was read or chosen, which can be minutes ago."""
        self.description, self.path = description, path
        self.revision = 0
        self._past, self._future = deque[Description](maxlen=MAX_UNDO), list[Description]()
        self._stamp, self._saved = stamp, description

    @property
    def name(self) -> str:
        return path_as_text(self.path.name)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def is_stored(self) -> bool:
        return self._stamp is not None

    def apply(self, edit: Edit) -> None:
        changed = applied(edit, self.description)
        self._past.append(self.description)
        self._future.clear()
        self._become(changed)

    def undo(self) -> None:
        if self._past:
            self._future.append(self.description)
            self._become(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.description)
            self._become(self._future.pop())

    def save(self) -> None:
        if stamp_of(self.path) not in (self._stamp, None):
            raise OutputError("was changed by another program, so it is left alone; compare the two", self.path)
        write_atomically(self.path, self._stored())
        self._stamp, self._saved = stamp_of(self.path), self.description

    def close(self) -> None:
        """Corrections that still can't be saved go to a temporary folder, and the error says where."""
        if self.description is self._saved:
            return
        try:
            self.save()
        except OutputError as error:
            with writing(self.path):
                rescue = Path(tempfile.mkdtemp(prefix="kinescribe-")) / self.path.name
            write_atomically(rescue, self._stored())
            raise OutputError(f"{error.cause}. Your corrections are in {rescue}", self.path) from error

    def _stored(self) -> bytes:
        return to_json(self.description, Options()).encode()

    def _become(self, description: Description) -> None:
        self.description = description
        self.revision += 1
