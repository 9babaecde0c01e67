"""What the page is told of a description: at first all of it, and then only what an edit changed."""

from msgspec import UNSET, Struct
from msgspec.structs import replace

from kinescribe.description import Cue, Description, Person, Source, Track
from kinescribe.export.text import source_name


class Change(Struct):
    cues: list[Cue]
    """Those that are new or different."""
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


class Fixed(Struct):
    """What no edit changes."""

    source: Source
    tracks: list[Track]
    shots: list[tuple[float, float]]
    dialogue: list[tuple[float, float]]


def fixed_part(description: Description) -> Fixed:
    """A page may be passed on, so it holds the source's name and none of its folders."""
    source = replace(description.source, path=source_name(description) or "An array")
    return Fixed(source, description.tracks, description.shots, description.dialogue)
