"""The rule for what an output may replace: only a file that is known to hold none of a person's work."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import InputError, OutputError
from kinescribe.storage.descriptions import load
from kinescribe.storage.files import sha256_of
from kinescribe.storage.history import History

_UNKNOWN = "is not kinescribe's own output, or has been changed since"
_CORRECTED = "holds corrections, which would be lost"


def check_replaceable(
    path: Path, content: bytes | None = None, description: Description | None = None, is_whole: bool = False
) -> None:
    """Raise OutputError if the file at `path` may hold a person's work.

    `content` is what will be written, if that is known. It comes from `description`, and `is_whole` if it is the JSON.
    """
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    try:
        digest, stored = sha256_of(path), _description_in(path)
    except OSError as error:
        raise _refusal(f"can't be read ({error.strerror}), so it may be somebody's work", path) from error
    if content is not None and hashlib.sha256(content).hexdigest() == digest:
        return
    history = History()
    if stored and description and is_whole and _carries_on(description, stored, history):
        return
    if stored and stored.is_corrected:
        raise _refusal(_CORRECTED, path)
    if not (_is_untouched(stored, path, history) if stored else history.wrote(digest)):
        raise _refusal(_UNKNOWN, path)
    if description and not description.is_corrected and history.exported_corrections(digest, description.source.sha256):
        raise _refusal("holds corrected sentences, and these are not", path)


def _refusal(cause: str, path: Path) -> OutputError:
    return OutputError(f"{cause}; choose another name, or move that file away first", path)


def _description_in(path: Path) -> Description | None:
    with path.open("rb") as file, suppress(InputError):
        if b"{" in file.read(64):  # whatever its name is
            return load(path)
    return None


def _is_untouched(stored: Description, path: Path, history: History) -> bool:
    """Whether nobody has changed a stored description. One that is in no log is judged by its own cues."""
    return history.wrote(stored.version) or not (history.wrote_at(path) or stored.holds_work)


def _carries_on(new: Description, stored: Description, history: History) -> bool:
    """Whether `new` is a later state of the same work."""
    if new.version == stored.version:
        return True
    if (new.source.sha256, new.source.clip) != (stored.source.sha256, stored.source.clip) or not new.is_corrected:
        return False
    if new.version and history.descends(stored.version, new.version):
        return False
    return history.descends(new.version, stored.version) or (stored.is_corrected and _keeps_all_of(new, stored))


def _keeps_all_of(new: Description, stored: Description) -> bool:
    """Whether `new` keeps all of the work in `stored`, and differs only by correcting or deleting untouched cues."""
    before = {cue.id: cue for cue in stored.cues}
    return (
        (new.people, new.tracks) == (stored.people, stored.tracks)
        and all(cue in new.cues for cue in stored.cues if cue.holds_work)
        and all(cue.id in before and (cue == before[cue.id] or cue.holds_work) for cue in new.cues)
    )
