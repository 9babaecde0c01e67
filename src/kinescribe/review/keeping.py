"""Which file holds the corrections of a take or a film. A file that holds anything else is never chosen."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from kinescribe.description import Description, load
from kinescribe.errors import InputError

Kept = tuple[Path, Description | None]
_ALWAYS_TRIED = 5


def kept_beside(source: Path, digest: str, clip: str | None, any_will_do: bool) -> Kept:
    """A corrected description if there is one, or else any with sentences if `any_will_do`, or else a free name."""
    stored, free = list[tuple[Path, Description]](), None
    for number, path in enumerate(_names(source, clip)):
        if not os.path.lexists(path):
            free = free or path
            if number >= _ALWAYS_TRIED:
                break
        elif description := _of_source(path, digest, clip):
            stored.append((path, description))
    corrected = [(path, one) for path, one in stored if one.is_corrected]
    drafts = [(path, one) for path, one in stored if one.cues and any_will_do]
    return next(iter(corrected + drafts), (free or source, None))


def kept_in(path: Path, digest: str, clip: str | None, any_will_do: bool) -> Kept:
    """The same for a file that the user named."""
    if not os.path.lexists(path):
        return path, None
    if not (stored := _of_source(path, digest, clip)):
        raise InputError("is not a description of this file, so it is left alone; choose a new name for --save", path)
    return path, stored if stored.is_corrected or (stored.cues and any_will_do) else None


def _names(source: Path, clip: str | None) -> Iterator[Path]:
    part = "." + re.sub(r"[^\w-]+", "_", clip)[:60] if clip else ""
    yield source.with_name(f"{source.stem}{part}.json")
    yield source.with_name(f"{source.name}{part}.json")
    yield from (source.with_name(f"{source.name}{part}.{number}.json") for number in count(2))


def _of_source(path: Path, digest: str, clip: str | None) -> Description | None:
    try:
        stored = load(path) if path.is_file() else None
    except InputError:
        return None
    return stored if stored and (stored.source.sha256, stored.source.clip) == (digest, clip) else None
