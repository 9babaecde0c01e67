"""A description being corrected: its history, and the file that it is kept in."""

import os
import tempfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import OutputError
from kinescribe.export.common.options import Options
from kinescribe.export.writers.description_json import to_json
from kinescribe.motion.body.canonical import Body
from kinescribe.review.edits.applying import applied
from kinescribe.review.edits.kinds import Edit
from kinescribe.storage.files import path_as_text, writing
from kinescribe.storage.outputs import write_description

MAX_UNDO = 500
_RESCUED = "kinescribe-unsaved-"
Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    """A file's date and size, which show whether it has changed. None if there is no file."""
    if not os.path.exists(path):
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def rescued_copies(path: Path) -> list[Path]:
    """Temporary copies of corrections that couldn't be saved, if they are newer than the file at `path`."""
    copies = Path(tempfile.gettempdir()).glob(f"{_RESCUED}*/*.json")
    return [copy for copy in copies if (stamp_of(copy) or (0, 0)) > (stamp_of(path) or (0, 0))]


class Draft:
    def __init__(self, description: Description, path: Path, stamp: Stamp = None, bodies: Sequence[Body] = ()) -> None:
        """`stamp` is the file's stamp when it was read or chosen, which can be minutes ago."""
        self.description, self.path, self._bodies = description, path, bodies
        self.revision = 0
        self.past, self.future = deque[Description](maxlen=MAX_UNDO), list[Description]()
        self._stamp, self._saved = stamp, description

    @property
    def name(self) -> str:
        return path_as_text(self.path.name)

    @property
    def is_stored(self) -> bool:
        return self._stamp is not None

    def apply(self, edit: Edit) -> None:
        changed = applied(edit, self.description, self._bodies)
        self.past.append(self.description)
        self.future.clear()
        self._become(changed)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.description)
            self._become(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.description)
            self._become(self.future.pop())

    def save(self) -> None:
        if stamp_of(self.path) not in (self._stamp, None):
            raise OutputError("was changed by another program, so it is left alone; compare the two", self.path)
        self._write(self.path)
        self._stamp, self._saved = stamp_of(self.path), self.description

    def close(self) -> None:
        """Save any unsaved corrections. If that fails they go to a temporary folder, and the error says where."""
        if self.description is self._saved:
            return
        try:
            self.save()
        except OutputError as error:
            with writing(self.path):
                rescue = Path(tempfile.mkdtemp(prefix=_RESCUED)) / self.path.name
            self._write(rescue)
            raise OutputError(f"{error.cause}. Your corrections are in {rescue}", self.path) from error

    def _write(self, path: Path) -> None:
        self.description.version = self._saved.version
        write_description(path, to_json(self.description, Options()), self.description, is_opened=True)

    def _become(self, description: Description) -> None:
        self.description = description
        self.revision += 1
