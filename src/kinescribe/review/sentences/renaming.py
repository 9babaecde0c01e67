"""Changing the words that stand for a person. No other word of an author's sentence is ever changed."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from kinescribe.description import Cue, Mention, Person
from kinescribe.english.lexicon import ARTICLES, Span
from kinescribe.english.pronouns import PRONOUN_FORMS, PRONOUN_OF, Case
from kinescribe.film.narrate.sentences import capital
from kinescribe.review.sentences.grammar import case_of, opens_sentence
from kinescribe.review.sentences.names import is_name, name_for
from kinescribe.review.sentences.records import called, doubted
from kinescribe.review.sentences.word_times import reworded

People = Mapping[str | None, Person]


def renamed(cue: Cue, earlier: Sequence[Person | None], people: People, is_film: bool) -> Cue:
    """Update the cue's names and pronouns. `earlier` has each mention's person as they were when it was worded."""
    names, pronouns, named = dict[Span, str](), dict[Span, str](), set[str]()
    for mention, was in zip(cue.mentions, earlier, strict=True):
        words, person = cue.text[slice(*mention.span)], people.get(mention.person)
        if not words or not person:
            continue
        if mention.form != "pronoun":
            named.add(person.id)
            names[mention.span] = name_for(cue.text, mention.span, was, person) if was else words
        elif is_outdated(words, was, person) and person.pronoun:
            pronouns[mention.span] = PRONOUN_FORMS[person.pronoun][case_of(cue.text, mention.span)]
    changing = [one for one in cue.mentions if one.span in pronouns]
    if not all(_can_change(one, pronouns[one.span], cue, named) for one in changing):  # all of them, or none
        return with_words(cue, names, people, is_film)
    for one in changing:
        if not one.by_hand and _may_mean_another(one, cue):
            change = f"“{cue.text[slice(*one.span)]}” became “{pronouns[one.span]}”"
            cue = doubted(cue, f"{change}, as it was taken to mean {called(people[one.person])}.")
    return with_words(cue, names | pronouns, people, is_film)


def _can_change(pronoun: Mention, new: str, cue: Cue, named: set[str]) -> bool:
    """Whether a pronoun is safe to replace: its person and case are certain, and no verb would have to change."""
    old, case = cue.text[slice(*pronoun.span)].casefold(), case_of(cue.text, pronoun.span)
    subjects = [one for one in cue.mentions if one.span < pronoun.span and case_of(cue.text, one.span) == Case.SUBJECT]
    # "Thom watches her leave" and "Thom watches her hand" look alike.
    if (old, case) == ("her", Case.POSSESSIVE) and subjects and subjects[-1].person != pronoun.person:
        return False
    is_sure = pronoun.person in named or any(one.by_hand and one.person == pronoun.person for one in cue.mentions)
    return is_sure and not (case == Case.SUBJECT and "they" in (old, new))


def _may_mean_another(pronoun: Mention, cue: Cue) -> bool:
    """Whether a noun has come since its person was last mentioned: "Sam stops the guards and takes their guns"."""
    earlier = [one.span[1] for one in cue.mentions if one.person == pronoun.person and one.span < pronoun.span]
    return not ARTICLES.isdisjoint(cue.text[max(earlier, default=0) : pronoun.span[0]].split())


def is_outdated(words: str, was: Person | None, person: Person) -> bool:
    """Whether an edit has made a pronoun wrong for its person. One that never fitted was its author's choice."""
    is_recast = not was or (was.id, was.pronoun) != (person.id, person.pronoun)
    return is_recast and person.pronoun in PRONOUN_FORMS and PRONOUN_OF.get(words.casefold()) != person.pronoun


def with_words(cue: Cue, wanted: Mapping[Span, str], people: People, is_film: bool) -> Cue:
    """Replace the spans of the text that `wanted` lists, and move the mentions to match."""
    changes = {
        (start, end): capital(words) if words and opens_sentence(cue.text, start) else words
        for (start, end), words in wanted.items()
        if words != cue.text[start:end]
    }
    text = cue.text
    for (start, end), words in sorted(changes.items(), reverse=True):
        text = text[:start] + words + text[end:]

    def moved(mention: Mention) -> Mention:
        start, end = mention.span
        shift = sum(len(words) - (last - first) for (first, last), words in changes.items() if last <= start)
        if (words := changes.get(mention.span)) is None:
            return replace(mention, span=(start + shift, end + shift))
        span = (start + shift, start + shift + len(words))
        return replace(mention, span=span, form=form_of(words, people.get(mention.person)))

    return cue if text == cue.text else replace(reworded(cue, text, is_film), mentions=list(map(moved, cue.mentions)))


def form_of(words: str, person: Person | None) -> Literal["name", "label", "pronoun"]:
    if words.casefold() in PRONOUN_OF:
        return "pronoun"
    return "name" if person and is_name(words, person) else "label"
