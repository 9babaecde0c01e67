"""Whom a typed pronoun must mean, and how clear a pronoun is to a listener."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from kinescribe.description import Cue, Mention, Person
from kinescribe.english.lexicon import ARTICLES, COMMON, TITLES, UNNAMED, Span, is_adverb
from kinescribe.english.pronouns import PRONOUN_OF, Case, heard_before, is_clear
from kinescribe.review.sentences.grammar import case_of

_STRANGER = Person("", "")


class Clarity(IntEnum):
    NO_ANTECEDENT, AMBIGUOUS, CLEAR = range(3)


@dataclass(frozen=True)
class CueInContext:
    """A cue, with all that its wording depends on."""

    cue: Cue
    previous: Cue | None
    people: Mapping[str | None, Person]

    @property
    def heard_before(self) -> list[Mention]:
        return heard_before(self.previous, self.cue.start)

    def clarity(self, mention: Mention) -> Clarity:
        """How clear a pronoun would be in the mention's place."""
        here = [one for one in self.cue.mentions if one.span < mention.span and one.span[1]]
        for earlier, others in ((here, []), (self.heard_before, self.cue.mentions)):
            if mention.person in self.people and any(one.person == mention.person for one in earlier):
                before, near = ([self.people.get(one.person, _STRANGER) for one in own] for own in (earlier, others))
                return Clarity.CLEAR if is_clear(self.people[mention.person], before, near) else Clarity.AMBIGUOUS
        return Clarity.NO_ANTECEDENT


def context_of(text: str, mentions: list[Mention], at: int) -> tuple[set[str | None], list[str]]:
    """Who is mentioned before character `at`: the ids of people, and other words that may stand for somebody."""
    here = [one for one in mentions if 0 < one.span[1] <= at]
    others = []
    for found in re.finditer(r"\w+", text[:at]):
        word = found[0].casefold()
        is_name = found[0][0].isupper() and word not in COMMON | TITLES and not word.endswith("ing")
        is_subject = word in ARTICLES and all(found.start() < one.span[0] for one in here)
        is_tied = any(one.person and found.start() in range(*one.span) for one in here)
        if not is_tied and ((is_name and not is_adverb(word)) or is_subject or word in UNNAMED or found[0] in TITLES):
            others.append(word)
    return {one.person for one in here}, others


def antecedent(
    text: str,
    span: Span,
    found: list[Mention],
    further: list[list[Mention]],
    performer: str | None,
    everyone: list[Person],
) -> str | None:
    """Whom the pronoun at `span` must mean. `found` are its sentence's mentions, and `further` those of nearby ones."""
    pronoun, case = PRONOUN_OF[text[slice(*span)].casefold()], case_of(text, span)
    if any(UNNAMED.get(word, "") in ("", pronoun) for word in context_of(text, found, span[0])[1]):
        return None
    here, people = [one for one in found if one.span < span], {person.id: person for person in everyone}
    # A person's pronoun may show from the sentence, though nobody has given it.
    shown = {one.person for one in here if PRONOUN_OF.get(text[slice(*one.span)].casefold()) == pronoun}
    if performer and not here and case != Case.OBJECT and (pronoun != "they" or len(people) == 1):
        further, shown = [[Mention((0, 0), performer, "label")], *further], {performer}
    # "Thom looks at him" is of somebody else, and "Thom shuts the door behind him" is not.
    subjects = [one.person for one in here if case == Case.OBJECT and case_of(text, one.span) == Case.SUBJECT][-1:]
    if any(one in people and (people[one].pronoun == pronoun or one in shown) for one in subjects):
        return None
    for mentions in (here, *further):
        near = [people[one] for one in {mention.person for mention in mentions} - {*subjects} if one in people]
        if fitting := [person for person in near if person.pronoun in (None, pronoun)]:
            is_own = mentions is here and (case == Case.REFLEXIVE or len(people) == 1)
            is_sure = fitting[0].pronoun or fitting[0].id in shown or is_own
            return fitting[0].id if is_sure and len(near if pronoun == "they" else fitting) == 1 else None
    return None
