"""The English for an event, apart from the people in it."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kinescribe.english.inflection import base_form, third_person
from kinescribe.film.perceive.events import POSTURES, Event, Thing, is_plural

_CLOSE_UP = 0.5
"""A head that takes more than this share of the picture's height is seen close up."""


class Predicate(NamedTuple):
    """What follows a sentence's subject, up to any second person. With no verb, `rest` is the whole sentence."""

    verb: str
    rest: str = ""
    singular: str = ""
    """All of it for one subject, where more than the first verb changes."""

    def conjugated(self, plural: bool) -> str:
        if self.singular and not plural:
            return self.singular
        return _joined(("are" if self.verb == "be" else self.verb) if plural else third_person(self.verb), self.rest)


_DIRECTIONS = {
    "left": "to our left",
    "right": "to our right",
    "up": "up",
    "down": "down",
    "toward": "toward us",
    "away": "away from us",
}
_DIRECTED = {
    ("move", "toward"): Predicate("come", "closer"),
    ("move", "away"): Predicate("move", "away"),
    ("move", "up"): Predicate("rise"),
    ("face", "toward"): Predicate("face", "us"),
    ("face", "left"): Predicate("look", "to our left"),
    ("face", "right"): Predicate("look", "to our right"),
    ("enter", "right"): Predicate("enter", "from our left"),
    ("enter", "left"): Predicate("enter", "from our right"),
}
"""The wordings in which the direction doesn't simply follow the verb."""


def predicate_of(event: Event) -> Predicate:
    if event.kind == "title":
        opening = "Text reads" if event.verb else "Text"
        return Predicate("", f"{opening}: {event.text}" if event.text else "Text fills the screen")
    if event.movement:
        return _of_movement([word.text for word in event.movement.words])
    own = _predicate(event)
    if not event.subject:
        return own
    sentence = _joined(event.subject, own.conjugated(is_plural(event.subject.noun)) if own.verb else own.rest)
    return Predicate("", f"{sentence}, with {' and '.join(map(str, event.beside))}" if event.beside else sentence)


def shortened(event: Event) -> Event:
    """The least that is still worth saying, for a short gap. It may be the event itself."""
    if event.kind == "title":
        return replace(event, verb="")
    if event.subject:
        return Event(kind=event.kind, subject=event.subject._replace(adjectives=()))
    if event.verb == "turn":
        return replace(event, verb="face", preposition="")
    if event.verb in POSTURES and event.verb != "lean":  # "leans" alone says nothing
        return replace(event, preposition="", object=None, place=None)
    return event


def _of_movement(words: list[str]) -> Predicate:
    verb, *rest = (base_form(word) if before in ("", "or") else word for before, word in pairwise(["", *words]))
    return Predicate(verb, " ".join(rest), " ".join(words))


def _predicate(event: Event) -> Predicate:
    verb, direction = event.verb, event.direction
    rest = _joined(event.preposition, event.object, *(event.place or ()))
    if verb == "appear":
        return Predicate("be", "seen close up" if float(event.facts.get("head_height", 0)) > _CLOSE_UP else "in view")
    if verb == "lie" and not rest:
        return Predicate("be", "lying down")
    if direction is None:
        return Predicate(verb, rest)
    if verb == "turn" and event.facts.get("turned_from") == "away":
        return Predicate(verb, "round")
    own = _DIRECTED.get((verb, direction)) or Predicate(verb, _DIRECTIONS[direction])
    return Predicate(own.verb, _joined(own.rest, rest))


def _joined(*parts: str | Thing | None) -> str:
    return " ".join(str(part) for part in parts if part)
