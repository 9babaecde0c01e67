"""What a person can change. Each edit gives a new description that shares whatever it left alone."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Text = Annotated[str, Meta(max_length=2000)]
Name = Annotated[str, Meta(max_length=200)]
Seconds = Annotated[float, Meta(ge=0)]


class _Edit(Struct, tag_field="kind", tag=True, forbid_unknown_fields=True):
    pass


class AddCue(_Edit):
    text: Text
    start: Seconds
    end: Seconds
    action: Name | None = None
    spoken_from: Seconds | None = None


class ChangeCue(_Edit):
    """What isn't given stays, so with nothing given this confirms the cue."""

    cue: str
    text: Text | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    action: Name | None = None
    spoken_from: Seconds | None = None
    meant: list[str | None] | None = None
    """The person whom each of the cue's mentions should stand for. None leaves one as it is, and "" is nobody."""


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
    """None is somebody new."""


Edit = AddCue | ChangeCue | DeleteCue | NamePerson | MergePeople | MoveTracks
