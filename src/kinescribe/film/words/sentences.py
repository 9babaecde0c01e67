"""One sentence, with each mention tied to its track and to the same person's track in the sentence before."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from kinescribe.description import Mention, Person, Word
from kinescribe.film.words.claims import OTHER
from kinescribe.film.words.verbs import conjugated
from kinescribe.inflection import PRONOUN_FORMS, Case

PRONOUN_REACH = 12.0
"""Seconds after a sentence in which a pronoun may lean on it."""


class Seen(NamedTuple):
    person: Person
    track: str


class Sentence(NamedTuple):
    text: str
    mentions: list[Mention]


def compose(
    subjects: Sequence[Seen],
    predicate: str,
    other: Seen | None,
    before: Sequence[Seen],
    refers_back: Callable[[Seen], bool],
) -> Sentence:
    """`before` is whom the last sentence mentions. With no subjects, `predicate` is the whole sentence."""
    if not subjects:
        return Sentence(capital(predicate) + ("" if predicate[-1] in ".!?…" else "."), [])
    everyone = [seen.person for seen in (*subjects, *before, *filter(None, [other]))]
    text, mentions = "", []

    def mention(seen: Seen, case: Case) -> None:
        nonlocal text
        person = seen.person
        earlier = next((earlier.track for earlier in before if earlier.person is person), None)
        form: Literal["name", "label", "pronoun"] = "name" if person.name else "label"
        words = person.name or person.label
        if earlier and len(subjects) == 1 and person.pronoun and means_only(person, everyone) and refers_back(seen):
            form, words = "pronoun", PRONOUN_FORMS[person.pronoun][case]
        mentions.append(Mention((len(text), len(text) + len(words)), person.id, form, seen.track, earlier))
        text += words

    for subject in subjects:
        text += " and " if text else ""
        mention(subject, Case.SUBJECT)
    plural = len(subjects) > 1 or (mentions[0].form == "pronoun" and text == "they")
    text += " " + conjugated(predicate, plural).removesuffix(OTHER)
    if other:
        mention(other, Case.OBJECT)
    return Sentence(capital(text) + ".", mentions)


def means_only(person: Person, everyone: Sequence[Person]) -> bool:
    """Somebody whose pronoun isn't known could be meant by any, and "they" could mean both."""
    others = [other for other in everyone if other is not person]
    return not any(person.pronoun == "they" or other.pronoun in (None, person.pronoun) for other in others)


def words_of(text: str, start: float, end: float) -> list[Word]:
    """In a film, each word has its whole cue's times."""
    return [Word(word, start, end) for word in text.removesuffix(".").split()]


def capital(text: str) -> str:
    first = text[0].upper()
    return first + text[1:] if len(first) == 1 else text
