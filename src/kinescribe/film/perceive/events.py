"""Events: what a perceiver finds, as fields and not as English. The narrator chooses among them and words them."""

import re
from typing import Literal, NamedTuple

from msgspec import Struct

from kinescribe.description import Facts, Repetition, Word

Kind = Literal["title", "place", "scene", "state", "change", "movement", "appearance"]
"""In order: text on screen, where a scene is, what anything but a tracked person does, what a person is doing, a brief
act, an action that their pose shows, and their looks."""
Direction = Literal["left", "right", "up", "down", "toward", "away"]
"""As the audience sees it."""
POSTURES = ("stand", "sit", "lie", "kneel", "crouch", "lean", "walk", "run")
MEASURED = 0.7
"""The confidence of what is measured from tracks. It is not calibrated."""
DOUBTFUL = 0.5
"""An appearance with this confidence or less isn't said, but it counts when deciding whose label is unique."""
_VOWEL = re.compile(r"[aeio]|u[^n]|un[^i]|hour", re.IGNORECASE)


class Thing(NamedTuple):
    """Anything but a tracked person, such as a large ship."""

    noun: str
    adjectives: tuple[str, ...] = ()
    article: Literal["", "a", "the"] = ""

    @staticmethod
    def named(words: str) -> "Thing":
        article, _, rest = words.partition(" ")
        if article in ("a", "an", "the") and rest:
            return Thing(rest, (), "the" if article == "the" else "a")
        return Thing(words)

    def __str__(self) -> str:
        words = " ".join([*self.adjectives, self.noun])
        return f"{'an' if self.article == 'a' and _VOWEL.match(words) else self.article} {words}".lstrip()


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
    """What a scene shows, in place of `who`; or in an appearance, what `who` is if not a person."""
    verb: str = ""
    """The verb in its base form. A scene may have none."""
    object: Thing | None = None
    preposition: str = ""
    """The words before `other`, as in "turn to"."""
    other: int | None = None
    """The head track of a second person."""
    place: Place | None = None
    """It may be left out, for a short gap."""
    direction: Direction | None = None
    text: str = ""
    """What a title reads. It is empty for a whole page of print."""
    movement: Movement | None = None
    confidence: float = MEASURED


def is_plural(noun: str) -> bool:
    return noun.endswith(("people", "children", "men", "s")) and not noun.endswith(("ss", "us", "specimen"))
