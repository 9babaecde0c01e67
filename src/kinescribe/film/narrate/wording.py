"""The English for an event, apart from the people in it."""

from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kinescribe.english.inflection import base_form, third_person
from kinescribe.film.perceive.events import Event, Thing, is_plural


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


_DIRECTED = {
    ("enter", "right"): Predicate("enter", "from our left"),
    ("enter", "left"): Predicate("enter", "from our right"),
    ("leave", "left"): Predicate("leave", "to our left"),
    ("leave", "right"): Predicate("leave", "to our right"),
}


def predicate_of(event: Event) -> Predicate:
    if event.kind == "title":
        opening = "Text reads" if event.verb else "Text"
        return Predicate("", f"{opening}: {event.text}" if event.text else "Text fills the screen")
    if event.movement:
        return _of_movement([word.text for word in event.movement.words])
    own = _predicate(event)
    if not event.subject:
        return own
    return Predicate(
        "", _joined(event.subject, own.conjugated(is_plural(event.subject.noun)) if own.verb else own.rest)
    )


def shortened(event: Event) -> Event:
    """The least that is still worth saying, for a short gap. It may be the event itself."""
    if event.kind == "title":
        return replace(event, verb="")
    if event.kind == "place" and event.place:
        return Event(kind=event.kind, subject=event.place.thing)
    if event.verb == "lean":  # which alone says nothing
        return event
    return replace(event, place=None, subject=event.subject and event.subject._replace(adjectives=()))


def _of_movement(words: list[str]) -> Predicate:
    verb, *rest = (base_form(word) if before in ("", "or") else word for before, word in pairwise(["", *words]))
    return Predicate(verb, " ".join(rest), " ".join(words))


def _predicate(event: Event) -> Predicate:
    rest = _joined(event.object, event.preposition, *(event.place or ()))
    if event.verb == "lie" and rest in ("", "down"):
        return Predicate("be", "lying down")
    return _DIRECTED.get((event.verb, event.direction or "")) or Predicate(event.verb, rest)


def _joined(*parts: str | Thing | None) -> str:
    return " ".join(str(part) for part in parts if part)
