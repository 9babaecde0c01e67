"""The result of describing something, and its JSON form. Times are seconds from the source's first frame."""

from typing import Literal, NotRequired, TypedDict

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

FORMAT = 1

Side = Literal["left", "right", "both"]
Direction = Literal["forward", "backward", "left", "right", "in place"]
Pose = tuple[float, list[tuple[float, float] | None]]
"""A time, and each canonical joint as fractions of the picture, or None if it can't be seen."""


class Facts(TypedDict):
    """What was measured of a movement. A key is absent when the measurement was unclear."""

    part: NotRequired[str]
    side: NotRequired[Side]
    count: NotRequired[int]
    direction: NotRequired[Direction]
    turn: NotRequired[float]
    """Degrees, left positive."""
    speed: NotRequired[float]
    """Metres a second."""
    cadence: NotRequired[int]
    """Steps a minute."""
    symmetry: NotRequired[float]
    """The usual time of the quicker leg's steps over that of the other's."""
    meanwhile: NotRequired[str]
    """An action that the arms keep up during a gait."""
    impact_frame: NotRequired[int]
    """Frames are numbered as in the source."""
    release_frame: NotRequired[int]


class Word(Struct):
    text: str
    start: float
    end: float


class Repetition(Struct):
    """One repetition of an action, or one step of a gait."""

    start: float
    end: float
    side: Side | UnsetType = UNSET
    joint: str | UnsetType = UNSET
    angle: tuple[int, int] | UnsetType = UNSET
    """The joint's least and greatest angle, in degrees from standing straight with the arms hanging."""


class Mention(Struct):
    span: tuple[int, int]
    """The range of characters in the cue's text."""
    person: str | None
    form: Literal["name", "label", "pronoun"]
    track: str | None = None
    previous_track: str | None = None
    by_hand: bool | UnsetType = UNSET
    """True where a person chose whom the words mean, or that they mean nobody."""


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
    from_script: bool | UnsetType = UNSET
    """True where a describer wrote it."""
    doubt: str | UnsetType = UNSET
    """Why it needs a second look, after an edit made it doubtful."""
    repetitions: list[Repetition] | UnsetType = UNSET

    @property
    def is_reworded(self) -> bool:
        """Whether its text was changed in a text editor, which leaves the old `words` behind."""
        told = " ".join(word.text for word in self.words) or self.text
        return told.rstrip(".").split() != self.text.rstrip(".").split()

    @property
    def is_checked(self) -> bool:
        """Whether a person wrote or ticked it, and no later edit has made it doubtful."""
        return self.edited is True and not self.doubt

    @property
    def holds_work(self) -> bool:
        """Whether it has been corrected, so that it can't be made again from the source or a script."""
        return self.edited is True or self.is_reworded

    @property
    def is_authored(self) -> bool:
        """Whether a person chose its words, in a script or a correction."""
        return self.from_script is True or self.holds_work

    @property
    def shown_text(self) -> str:
        """The text for formats that have no other place to say that there is no gap."""
        return f"[no gap] {self.text}" if self.spoken is None else self.text


class Contacts(Struct):
    """The first and last frame of each time that a foot is on the ground."""

    left: list[tuple[int, int]]
    right: list[tuple[int, int]]


class Animation(Struct):
    """What was measured of one performer's whole clip. Only `loops` is known if the capture has no legs or no path."""

    loops: bool
    root_motion: bool | UnsetType = UNSET
    contacts: Contacts | UnsetType = UNSET


class Person(Struct):
    id: str
    label: str
    name: str | None = None
    pronoun: str | None = None
    portraits: list[bytes] | UnsetType = UNSET
    """Small JPEGs, with which a grounded description serves as another film's cast."""
    animation: Animation | UnsetType = UNSET


class Track(Struct):
    id: str
    person: str | None
    boxes: list[tuple[float, float, float, float, float]]
    poses: list[Pose] | UnsetType = UNSET
    likeness: float | UnsetType = UNSET
    """From 0 to 1: how like it was to the other tracks of its person, when they were found."""


class Source(Struct):
    path: str | None
    clip: str | None
    sha256: str
    kind: Literal["motion", "film"]
    duration: float
    fps: float
    notes: list[str] = field(default_factory=list)
    width: int | UnsetType = UNSET
    """The width of a film's picture as a player shows it, in pixels."""
    height: int | UnsetType = UNSET
    stretch: tuple[float, float] | UnsetType = UNSET
    """The seconds that were described, where that is not all of them."""

    @property
    def described(self) -> tuple[float, float]:
        return self.stretch or (0.0, self.duration)


class Description(Struct, kw_only=True, dict=True):
    format: int = FORMAT
    source: Source
    model: str
    cues: list[Cue]
    people: list[Person] = field(default_factory=list)
    tracks: list[Track] = field(default_factory=list)
    shots: list[tuple[float, float]] = field(default_factory=list)
    dialogue: list[tuple[float, float]] = field(default_factory=list)
    undescribed: list[tuple[float, float]] | UnsetType = UNSET
    """In a film, where much moved and the draft could say nothing."""
    edited: bool | UnsetType = UNSET
    """True after any correction, including those that mark no cue: a name, a merge, a deletion."""

    @property
    def is_corrected(self) -> bool:
        return self.edited is True or any(cue.edited is True for cue in self.cues)

    @property
    def holds_work(self) -> bool:
        return self.edited is True or any(cue.holds_work for cue in self.cues)

    @property
    def version(self) -> str:
        """A digest of the file that this was loaded from or last saved as, or else empty. It isn't stored."""
        return vars(self).get("version", "")

    @version.setter
    def version(self, digest: str) -> None:
        vars(self)["version"] = digest

    def to_json(self) -> str:
        """The stored form, on one line."""
        return msgspec.json.encode(self).decode()
