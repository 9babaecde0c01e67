"""Which file `view` opens for a take or a film, and saves to. A file that holds anything else is never chosen."""

import math
import os
from pathlib import Path
from typing import NamedTuple

from kinescribe.description import Description
from kinescribe.errors import InputError
from kinescribe.storage.corrections import Saved, free_name, usual_names
from kinescribe.storage.descriptions import load
from kinescribe.storage.replacing import check_replaceable
from kinescribe.stretch import checked_stretch

Kept = tuple[Path, Description | None]
_SLACK = 0.5  # seconds


class Wanted(NamedTuple):
    digest: str
    clip: str | None
    start: float | None
    end: float | None
    is_plain: bool
    """Whether no option affects the draft, so that a stored draft can be reused."""
    fresh: Description | None
    """A take's new draft. A film's is made only if it is needed."""

    def is_in(self, stored: Description) -> bool:
        first, last = checked_stretch(self.start, self.end, stored.source.duration)
        return stored.source.described[0] <= first and last <= stored.source.described[1]


def kept_beside(source: Path, wanted: Wanted) -> Kept:
    """The file to use and what it holds: the closest-fitting corrections, or a stored draft, or a free name."""
    stored = [Saved(path, one) for path in usual_names(source, wanted.clip) if (one := _of_source(path, wanted))]
    fitting = [one for one in stored if _will_do(one.description, wanted)]
    return min(fitting, key=_rank, default=(free_name(source, wanted.clip), None))


def kept_in(path: Path, wanted: Wanted) -> Kept:
    """Like `kept_beside`, for the file that the user named with --save."""
    if not os.path.lexists(path):
        return path, None
    if not (stored := _of_source(path, wanted)):
        raise InputError("is not a description of this file, so it is left alone; choose a new name for --save", path)
    if _will_do(stored, wanted):
        return path, stored
    check_replaceable(path)
    return path, None


def _will_do(stored: Description, wanted: Wanted) -> bool:
    is_draft = wanted.is_plain and bool(stored.cues) and (not wanted.fresh or covers(stored, wanted.fresh))
    return wanted.is_in(stored) and (stored.holds_work or is_draft)


def covers(stored: Description, fresh: Description) -> bool:
    """Whether the stored sentences begin about as early as the fresh ones, and end about as late."""
    start, end = min(cue.start for cue in fresh.cues) + _SLACK, max(cue.end for cue in fresh.cues) - _SLACK
    starts, ends = [cue.start for cue in stored.cues], [cue.end for cue in stored.cues]
    return min(starts, default=0) <= start and max(ends, default=math.inf) >= end


def _rank(saved: Saved) -> tuple[bool, float]:
    first, last = saved.description.source.described
    return not saved.description.holds_work, last - first


def _of_source(path: Path, wanted: Wanted) -> Description | None:
    try:
        stored = load(path) if path.is_file() else None
    except InputError:
        return None
    return stored if stored and (stored.source.sha256, stored.source.clip) == (wanted.digest, wanted.clip) else None
