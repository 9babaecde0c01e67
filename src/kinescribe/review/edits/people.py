"""Naming and merging people, and moving tracks between them."""

from collections.abc import Callable

from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.errors import InputError
from kinescribe.review.edits.kinds import NamePerson
from kinescribe.review.sentences.records import by_id, called, doubted, new_id, normalised, on_screen, swapped


def named(description: Description, edit: NamePerson) -> Description:
    """Set a person's name, pronoun and label. In a film, people who are given the same name are merged."""
    person = by_id(description.people, edit.person)
    name, label = normalised(edit.name or "") or None, normalised(edit.label or "") or person.label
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
    description = _reassigned(description, into, lambda _, mention: mention.person == person)
    return replace(
        description,
        people=[other for other in swapped(description.people, one) if other is not gone],
        tracks=[replace(track, person=into) if track.person == person else track for track in description.tracks],
    )


def moved(description: Description, moving: list[str], to: str | None) -> Description:
    """Give tracks to another person. An unnamed person who is left with no track and no mention is removed."""
    owners, people = {by_id(description.tracks, track).person for track in moving}, description.people
    if to is None:
        to = new_id("p", (person.id for person in people))
        people = [*people, Person(to, f"person {to[1:]}")]
    owner = by_id(people, to)
    tracks = [replace(track, person=to) if track.id in moving else track for track in description.tracks]
    description = replace(description, tracks=tracks)
    description = _reassigned(description, to, lambda cue, mention: mention.track in moving and not cue.is_authored)
    description = replace(description, cues=[_relinked(cue, moving, owner, description) for cue in description.cues])
    present = {one.person for one in tracks} | {one.person for cue in description.cues for one in cue.mentions}
    people = [person for person in people if person.id not in owners or person.id in present or person.name]
    return replace(description, people=people)


def _relinked(cue: Cue, moving: list[str], owner: Person, description: Description) -> Cue:
    """Update an author's cue after tracks move. Mentions keep their people, and a lost head is flagged."""
    mentions = []
    for mention in cue.mentions:
        has_lost = mention.track in moving and mention.person != owner.id
        if has_lost:
            cue = doubted(cue, f"The head that “{cue.text[slice(*mention.span)]}” meant is now {called(owner)}'s.")
        may_gain = cue.is_authored and mention.person == owner.id and not mention.track
        mentions.append(on_screen(mention, cue, description) if has_lost or may_gain else mention)
    return cue if mentions == cue.mentions else replace(cue, mentions=mentions)


def _reassigned(description: Description, to: str, moves: Callable[[Cue, Mention], bool]) -> Description:
    cues = []
    for cue in description.cues:
        moving = [mention for mention in cue.mentions if moves(cue, mention) and mention.person != to]
        if moving and any(mention.person == to for mention in cue.mentions):
            raise InputError(f"“{cue.text}”, at {cue.start:.1f} s, tells of them as two people; correct it first")
        mentions = [replace(mention, person=to) if mention in moving else mention for mention in cue.mentions]
        cues.append(replace(cue, mentions=mentions) if moving else cue)
    return replace(description, cues=cues)
