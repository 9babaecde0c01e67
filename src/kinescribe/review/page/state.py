"""The changes to a description that are sent to the page: at first everything, and then what each edit changed."""

from msgspec import UNSET, Struct
from msgspec.structs import replace

from kinescribe.description import Cue, Description, Person


class Change(Struct):
    cues: list[Cue]
    """The cues that are new or different."""
    order: list[str]
    people: list[Person]
    owners: dict[str, str | None]
    """The person of each track that moved."""


def change_between(before: Description | None, after: Description) -> Change:
    cues = {cue.id: cue for cue in before.cues} if before else {}
    owners = {track.id: track.person for track in before.tracks} if before else {}
    return Change(
        [cue for cue in after.cues if cues.get(cue.id) != cue],
        [cue.id for cue in after.cues],
        [replace(person, portraits=UNSET) for person in after.people],
        {track.id: track.person for track in after.tracks if owners.get(track.id, "") != track.person},
    )
