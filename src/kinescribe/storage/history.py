"""A log of the files that kinescribe has written for this user. It holds digests, and no names or text.

Most formats have no place for a signature, so only this tells an untouched export from a person's own file.
"""

import hashlib
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_DIGITS = 24


class Entry(NamedTuple):
    content: str
    place: str
    parent: str
    """For a description, the digest of the version that it was made from."""
    corrects: str
    """For an export of a corrected description, the digest of its source."""


class History:
    def __init__(self) -> None:
        """Read the log. If it is missing or damaged, fewer files are known, so fewer may be replaced."""
        self._entries = list[Entry]()
        with suppress(OSError):
            rows = (line.split(" ") for line in _log().read_bytes().decode("latin-1").splitlines())
            self._entries = [Entry(*row) for row in rows if len(row) == len(Entry._fields)]

    def wrote(self, content: str) -> bool:
        return any(entry.content == content[:_DIGITS] for entry in self._entries)

    def wrote_at(self, path: Path) -> bool:
        place = _place(path)[:_DIGITS]
        return any(entry.place == place for entry in self._entries)

    def exported_corrections(self, content: str, source: str) -> bool:
        """Whether only a corrected description of `source` has ever given that content."""
        return {entry.corrects for entry in self._entries if entry.content == content[:_DIGITS]} == {source[:_DIGITS]}

    def descends(self, content: str, ancestor: str) -> bool:
        parents = defaultdict[str, list[str]](list)
        for entry in self._entries:
            parents[entry.content].append(entry.parent)
        waiting = [content[:_DIGITS]]
        while waiting and waiting[-1] != ancestor[:_DIGITS]:
            waiting += parents.pop(waiting.pop(), [])
        return bool(waiting)


def record(path: Path, content: str, parent: str = "", corrects: str = "") -> None:
    """Add a written file to the log. Failing to write the log is no error."""
    line = " ".join(digest[:_DIGITS] or "-" for digest in Entry(content, _place(path), parent, corrects))
    with suppress(OSError):
        _log().parent.mkdir(parents=True, exist_ok=True)
        with _log().open("ab") as log:
            log.write(f"\n{line}".encode())  # the line end comes first, in case a full disk cut the last entry


def _place(path: Path) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _log() -> Path:
    from platformdirs import user_state_path  # only commands that write need it

    return user_state_path("kinescribe") / "written.log"
