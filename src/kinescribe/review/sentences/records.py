"""Small helpers for a description's cues, people and tracks: finding, replacing, flagging and linking them."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person, Track
from kinescribe.errors import InputError
from kinescribe.export.common.text import one_line

Record = TypeVar("Record", Cue, Person, Track)


def by_id(records: Sequence[Record], wanted: str) -> Record:
    for record in records:
        if record.id == wanted:
            return record
    raise InputError(f"{wanted} is no longer there; reload the page")


def swapped(records: Sequence[Record], new: Record) -> list[Record]:
    return [new if record.id == new.id else record for record in records]


def new_id(letter: str, taken: Iterable[str]) -> str:
    numbers = [int(one[1:]) for one in taken if one[:1] == letter and one[1:].isdecimal() and len(one) < 12]
    return f"{letter}{max(numbers, default=0) + 1}"


def called(person: Person) -> str:
    return person.name or person.label


def performer_of(cue: Cue) -> str | None:
    """The person who performs a motion cue, which is the one that its first mention names."""
    return cue.mentions[0].person if cue.mentions else None


def doubted(cue: Cue, *reasons: str) -> Cue:
    """The cue flagged for a second look, with these reasons added to any that it had."""
    earlier = cue.doubt or ""
    new = [reason for reason in dict.fromkeys(reasons) if reason not in earlier]
    return replace(cue, doubt=" ".join([earlier, *new]).strip()) if new else cue


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


def on_screen(mention: Mention, cue: Cue, description: Description) -> Mention:
    """The mention with its person's track during the cue. It keeps its own track if that still fits."""
    own = [track for track in description.tracks if track.id == mention.track]
    found = (track_on_screen(tracks, mention.person, cue.start, cue.end) for tracks in (own, description.tracks))
    return replace(mention, track=next(filter(None, found), None) if mention.person else None)


def track_on_screen(tracks: Sequence[Track], person: str | None, start: float, end: float) -> str | None:
    """The person's track that covers most of those seconds."""
    cover = {
        track.id: min(track.boxes[-1][0], end) - max(track.boxes[0][0], start)
        for track in tracks
        if track.person == person and track.boxes
    }
    best = max(cover, key=cover.__getitem__, default=None)
    return best if best and cover[best] > 0 else None
