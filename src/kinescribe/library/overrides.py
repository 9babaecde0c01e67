"""Put a person's corrections in place of the model's sentences, in the index and in search results."""

import os
import sqlite3
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from kinescribe.description import Cue, Description
from kinescribe.library.records import Found, Match
from kinescribe.library.stamps import stamp_of
from kinescribe.storage.corrections import SavedDescriptions


def with_corrections(draft: Description, corrected: list[Description]) -> Description:
    """The draft, with each correction of its clip replacing that stretch's cues. The first one wins."""
    for one in reversed(corrected):
        if one.source.clip == draft.source.clip:
            pace = one.source.fps / draft.source.fps  # it may have been described at another --fps
            first, last = (time * pace for time in one.source.described)
            cues = [part for cue in draft.cues for part in _outside(cue, first, last)]
            cues += [replace(cue, start=cue.start * pace, end=cue.end * pace) for cue in one.cues]
            draft = replace(draft, cues=sorted(cues, key=lambda cue: cue.start), people=one.people, edited=True)
    return draft


def _outside(cue: Cue, first: float, last: float) -> list[Cue]:
    """The parts of a cue outside a stretch. Empty unless they are most of the cue."""
    spans = [(cue.start, min(cue.end, first)), (max(cue.start, last), cue.end)]
    parts = [replace(cue, start=start, end=end) for start, end in spans if start < end]
    return parts if sum(part.end - part.start for part in parts) > (cue.end - cue.start) / 2 else []


def without_outdated(db: sqlite3.Connection, found: Found) -> Found:
    """Leave out the sentences that were corrected away after their file was indexed."""
    saved_in, newer = cache(SavedDescriptions.in_folder), dict[str, list[Description]]()
    for path in {match.path for match in (*found, *found.nearest)}:
        digest, stamp = db.execute("SELECT sha256, stamp FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()
        current = saved_in(Path(path).parent).corrections_of(Path(path), digest).current
        if any(stamp_of(os.fsencode(one.path)) not in stamp.split() for one in current):
            newer[path] = [one.description for one in current]
    kept = [match for match in (*found, *found.nearest) if _still_holds(match, newer.get(match.path, []))]
    notes = [f"{path} has been corrected since it was indexed; run `kinescribe index` again" for path in sorted(newer)]
    return Found(kept, [*found.notes, *notes])


def _still_holds(match: Match, corrected: list[Description]) -> bool:
    for one in corrected:
        first, last = one.source.described
        if one.source.clip == match.clip and first < match.end and match.start < last:
            rest = match.text
            for cue in one.cues:
                if cue.start < match.end and match.start < cue.end:
                    rest = rest.replace(cue.text, "")
            return not rest.strip()
    return True
