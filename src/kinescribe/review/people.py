"""Naming and merging people, and moving tracks between them."""

from collections.abc import Callable

from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Description, Mention, Person
from kinescribe.errors import InputError
from kinescribe.review.cues import one_line
from kinescribe.review.edits import NamePerson
from kinescribe.review.grammar import PRONOUN_OF
from kinescribe.review.records import by_id, called, new_id, swapped


def named(description: Description, edit: NamePerson) -> Description:
    """In a film, as in a cast, people with one name are one person."""
    person = by_id(description.people, edit.person)
    name, label = one_line(edit.name or "") or None, one_line(edit.label or "") or person.label
    person = replace(person, name=name, pronoun=edit.pronoun, label=label)
    if called(person).casefold() in PRONOUN_OF:
        raise InputError(f"“{called(person)}” is a pronoun; choose it under Pronoun, and give a name or none")
    description = replace(description, people=swapped(description.people, person))
    for other in description.people:
        if other is not person and called(other).casefold() == called(person).casefold():
            if not name or description.source.kind == "motion":
                raise InputError(f"Somebody else is called {called(other)} already; choose other words")
            if other.pronoun and person.pronoun not in (None, other.pronoun):
                raise InputError(f"{called(other)} is already “{other.pronoun}”; choose that, or another name")
            return merged(description, person.id, other.id)
    return description


def merged(description: Description, person: str, into: str) -> Description:
    gone, kept = by_id(description.people, person), by_id(description.people, into)
    if gone is kept:
        raise InputError("That is the same person; choose somebody else")
    one = replace(kept, portraits=[*(kept.portraits or []), *(gone.portraits or [])] or UNSET)
    one.name = kept.name or gone.name
    one.pronoun = kept.pronoun or (gone.pronoun if one.name == gone.name or not gone.name else None)
    description = _reassigned(description, into, lambda mention: mention.person == person)
    return replace(
        description,
        people=[other for other in swapped(description.people, one) if other is not gone],
        tracks=[replace(track, person=into) if track.person == person else track for track in description.tracks],
    )


def moved(description: Description, moving: list[str], to: str | None) -> Description:
    """Somebody with no name goes when their last track and mention have gone."""
    owners, people = {by_id(description.tracks, track).person for track in moving}, description.people
    if to is None:
        to = new_id("p", (person.id for person in people))
        people = [*people, Person(to, f"person {to[1:]}")]
    by_id(people, to)
    tracks = [replace(track, person=to) if track.id in moving else track for track in description.tracks]
    description = _reassigned(description, to, lambda mention: mention.track in moving)
    present = {one.person for one in tracks} | {one.person for cue in description.cues for one in cue.mentions}
    people = [person for person in people if person.id not in owners or person.id in present or person.name]
    return replace(description, people=people, tracks=tracks)


def _reassigned(description: Description, to: str, moves: Callable[[Mention], bool]) -> Description:
    cues = []
    for cue in description.cues:
        moving = [mention for mention in cue.mentions if moves(mention) and mention.person != to]
        if moving and any(mention.person == to for mention in cue.mentions):
            raise InputError(f"“{cue.text}”, at {cue.start:.1f} s, tells of them as two people; correct it first")
        mentions = [replace(mention, person=to) if mention in moving else mention for mention in cue.mentions]
        cues.append(replace(cue, mentions=mentions) if moving else cue)
    return replace(description, cues=cues)
