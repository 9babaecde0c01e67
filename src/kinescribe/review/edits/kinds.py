"""The edits that the review page can ask for. Applying one gives a new description."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Text = Annotated[str, Meta(max_length=2000)]
Name = Annotated[str, Meta(max_length=200)]
Seconds = Annotated[float, Meta(ge=0)]


class _Edit(Struct, tag_field="kind", tag=True, forbid_unknown_fields=True):
    pass


class Tie(Struct, forbid_unknown_fields=True):
    """Words that a person has tied to somebody. The tie lasts for as long as later typing leaves those words."""

    text: Text
    """The sentence as it was when they were chosen."""
    span: tuple[int, int]
    person: str | None
    """The person's id, or None for nobody."""


Ties = Annotated[tuple[Tie, ...], Meta(max_length=100)]


class AddCue(_Edit):
    text: Text
    start: Seconds
    end: Seconds
    action: Name | None = None
    spoken_from: Seconds | None = None
    ties: Ties = ()
    performer: str | None = None


class ChangeCue(_Edit):
    """Change a cue. Whatever isn't given stays, so with nothing given this confirms the cue."""

    cue: str
    text: Text | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    action: Name | None = None
    spoken_from: Seconds | Literal["nearest"] | None = None
    ties: Ties = ()
    performer: str | None = None
    """The person who performs a motion cue."""


class Preview(_Edit):
    """Ask how a sentence would be saved, as that of `cue` or as a new one at `start`, without changing anything."""

    text: Text
    cue: str | None = None
    start: Seconds = 0
    action: Name | None = None
    ties: Ties = ()
    performer: str | None = None


class DeleteCue(_Edit):
    cue: str


class NamePerson(_Edit):
    person: str
    name: Name | None = None
    pronoun: Literal["he", "she", "they"] | None = None
    label: Name | None = None


class MergePeople(_Edit):
    person: str
    into: str


class MoveTracks(_Edit):
    tracks: Annotated[list[str], Meta(min_length=1)]
    to: str | None = None
    """The id of the tracks' new person, or None to make a new one."""


Edit = AddCue | ChangeCue | DeleteCue | NamePerson | MergePeople | MoveTracks
