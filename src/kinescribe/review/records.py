"""Cues, people and tracks by their ids."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from kinescribe.description import Cue, Person, Track
from kinescribe.errors import InputError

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


def track_on_screen(tracks: Sequence[Track], person: str | None, start: float, end: float) -> str | None:
    """The person's track that covers most of those seconds."""
    cover = {
        track.id: min(track.boxes[-1][0], end) - max(track.boxes[0][0], start)
        for track in tracks
        if track.person == person and track.boxes
    }
    best = max(cover, key=cover.__getitem__, default=None)
    return best if best and cover[best] > 0 else None
