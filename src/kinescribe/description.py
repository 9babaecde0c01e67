"""The result of describing something, and its JSON form. Times are seconds from the source's first frame."""

from os import PathLike
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

from kinescribe.errors import InputError, reading

FORMAT = 1

Side = Literal["left", "right", "both"]
Direction = Literal["forward", "backward", "left", "right", "in place"]


class Facts(TypedDict):
    """Only what was measured; a key is absent when the measurement was unclear."""

    part: NotRequired[str]
    side: NotRequired[Side]
    count: NotRequired[int]
    direction: NotRequired[Direction]
    turn: NotRequired[float]
    """Degrees, left positive."""
    speed: NotRequired[float]
    """Metres a second."""


class Word(Struct):
    text: str
    start: float
    end: float


class Mention(Struct):
    span: tuple[int, int]
    """Its characters in the cue's text."""
    person: str | None
    form: Literal["name", "label", "pronoun"]
    track: str | None = None
    previous_track: str | None = None


class Cue(Struct):
    id: str
    start: float
    end: float
    text: str
    action: str | None = None
    confidence: float = 0.0
    facts: Facts = field(default_factory=lambda: Facts())
    words: list[Word] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    spoken: tuple[float, float] | UnsetType | None = UNSET
    """In a film, when to say it, or None when no gap in the dialogue is long enough."""
    edited: bool | UnsetType = UNSET
    """True once a person has written, changed or confirmed it."""

    @property
    def shown_text(self) -> str:
        """The text for formats that have no other place to say that there is no gap."""
        return f"[no gap] {self.text}" if self.spoken is None else self.text


class Person(Struct):
    id: str
    label: str
    name: str | None = None
    pronoun: str | None = None
    portraits: list[bytes] | UnsetType = UNSET
    """Small JPEGs, with which a grounded description serves as another film's cast."""


class Track(Struct):
    id: str
    person: str | None
    boxes: list[tuple[float, float, float, float, float]]


class Source(Struct):
    path: str | None
    clip: str | None
    sha256: str
    kind: Literal["motion", "film"]
    duration: float
    fps: float
    notes: list[str] = field(default_factory=list)
    width: int | UnsetType = UNSET
    """Of a film's picture as a player shows it, in pixels."""
    height: int | UnsetType = UNSET


class Description(Struct, kw_only=True):
    format: int = FORMAT
    source: Source
    model: str
    cues: list[Cue]
    people: list[Person] = field(default_factory=list)
    tracks: list[Track] = field(default_factory=list)
    shots: list[tuple[float, float]] = field(default_factory=list)
    dialogue: list[tuple[float, float]] = field(default_factory=list)
    edited: bool | UnsetType = UNSET
    """True after any correction, including those that mark no cue: a name, a merge, a deletion."""

    @property
    def is_corrected(self) -> bool:
        return self.edited is True or any(cue.edited is True for cue in self.cues)

    def to_json(self) -> str:
        """The stored form, on one line."""
        return msgspec.json.encode(self).decode()


class _Versioned(Struct):
    format: int


def load(path: str | PathLike[str]) -> Description:
    """Read a description that was saved as JSON."""
    with reading(path):
        try:
            text = Path(path).read_text(encoding="utf-8-sig")
            stored = msgspec.json.decode(text, type=_Versioned).format
            if stored > FORMAT:
                raise InputError(f"is in format {stored}, and this release reads up to {FORMAT}; upgrade kinescribe")
            return msgspec.json.decode(text, type=Description)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"is not a description ({error}); load a .json file that kinescribe saved") from error
