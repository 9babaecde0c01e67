"""Events: what a perceiver finds, as fields and not as English. The narrator chooses among them and words them."""

from typing import Literal, NamedTuple

from msgspec import Struct

from kinescribe.description import Facts, Repetition, Word

Kind = Literal["title", "scene", "state", "change", "movement", "appearance"]
"""In order: text on screen, a shot with nobody in it, a person's lasting state, a brief act, an action that their
pose shows, and their looks."""
Direction = Literal["left", "right", "up", "down", "toward", "away"]
"""As the audience sees it."""
POSTURES = ("stand", "sit", "lie", "kneel", "crouch", "lean", "walk", "run")
MEASURED = 0.82
"""The confidence of what is measured from tracks. It is not calibrated."""
DOUBTFUL = 0.5
"""An appearance with this confidence or less isn't said, but it counts when deciding whose label is unique."""


class Thing(NamedTuple):
    """Anything but a tracked person, such as a large ship."""

    noun: str
    adjectives: tuple[str, ...] = ()
    article: Literal["", "a", "the"] = ""

    def __str__(self) -> str:
        words = " ".join([*self.adjectives, self.noun])
        return f"{'an' if self.article == 'a' and words[0] in 'aeiou' else self.article} {words}".lstrip()


class Place(NamedTuple):
    preposition: str
    thing: Thing


class Movement(Struct, frozen=True):
    """What the motion recogniser makes of a pose."""

    action: str
    facts: Facts
    words: list[Word]
    """Its predicate in the third person, with each word's time."""
    repetitions: list[Repetition]
    is_whole_body: bool


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    kind: Kind
    start: float = 0.0
    end: float = 0.0
    who: int | None = None
    """The number of a head track."""
    subject: Thing | None = None
    """What a scene shows, in place of `who`."""
    verb: str = ""
    """The verb in its base form. A scene may have none."""
    preposition: str = ""
    """The word between the verb and `object` or `other`, as in "look at"."""
    object: Thing | None = None
    other: int | None = None
    """The head track of a second person, in place of `object`."""
    place: Place | None = None
    direction: Direction | None = None
    beside: tuple[Thing, ...] = ()
    """What else a scene shows."""
    text: str = ""
    """What a title reads. It is empty for a whole page of print."""
    facts: dict[str, float | str] = {}
    """Measurements, such as `head_height` as a share of the picture's, or the direction `turned_from`."""
    movement: Movement | None = None
    confidence: float = MEASURED


def is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us"))
