"""The forms of pronouns, and the one rule for when a pronoun may stand for a person."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Literal

from kinescribe.description import Cue, Mention, Person


class Case(IntEnum):
    SUBJECT, OBJECT, POSSESSIVE, REFLEXIVE, INDEPENDENT = range(5)


PRONOUN_FORMS = {
    "he": ("he", "him", "his", "himself", "his"),
    "she": ("she", "her", "her", "herself", "hers"),
    "they": ("they", "them", "their", "themself", "theirs"),
}
"""Each pronoun's forms, in the order of `Case`."""
PRONOUN_OF = {form: pronoun for pronoun, forms in PRONOUN_FORMS.items() for form in forms} | {"themselves": "they"}
PRONOUN_REACH = 12.0
"""Seconds after a sentence in which a pronoun may refer back to it."""


def heard_before(previous: Cue | None, start: float) -> list[Mention]:
    """The mentions that a sentence at `start` may refer back to: none if the last one is long past or never spoken."""
    if previous is None or previous.spoken is None or start - previous.end > PRONOUN_REACH:
        return []
    return previous.mentions


def is_clear(person: Person, earlier: Sequence[Person], others: Sequence[Person]) -> bool:
    """Whether a pronoun can only mean `person`, after mentions of `earlier` and in a sentence with `others`.

    Somebody whose pronoun isn't known could be meant by any, and "they" could mean both.
    """
    rivals = [other for other in (*earlier, *others) if other.id != person.id]
    is_shared = any(person.pronoun == "they" or other.pronoun in (None, person.pronoun) for other in rivals)
    return any(one.id == person.id for one in earlier) and not is_shared


def words_for(
    person: Person, case: Case, earlier: Sequence[Person], others: Sequence[Person]
) -> tuple[str, Literal["name", "label", "pronoun"]]:
    """Their pronoun if it is known and clear, and otherwise their name or label; and which of those it is."""
    if person.pronoun and is_clear(person, earlier, others):
        return PRONOUN_FORMS[person.pronoun][case], "pronoun"
    return (person.name, "name") if person.name else (person.label, "label")
