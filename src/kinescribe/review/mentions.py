"""Finding whom a typed sentence mentions."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.film.script.lexicon import COMMON, TITLES, UNNAMED, verb_follows
from kinescribe.film.words.nouns import COLOURS, GARMENTS
from kinescribe.film.words.sentences import means_only
from kinescribe.inflection import Case
from kinescribe.review.grammar import PRONOUN_OF, case_of, opens_sentence
from kinescribe.review.records import track_on_screen

_TOKEN = re.compile(r"\w+|\S")
_SUBJECTS = ("it", "he", "she", "they", "we", "you")


def mentions_in(text: str, old: Cue, previous: Cue | None, description: Description) -> list[Mention]:
    """Names and labels as typed, the old mentions whose words stayed, and pronouns that can mean only one person."""
    found: list[Mention] = []

    def add(span: tuple[int, int], person: str | None, form: Literal["name", "label", "pronoun"]) -> None:
        if all(span[1] <= other.span[0] or other.span[1] <= span[0] for other in found):
            before = next((one.track for one in old.mentions if one.person == person and one.track), None)
            track = person and (before or track_on_screen(description.tracks, person, old.start, old.end))
            found.append(Mention(span, person, form, track))

    kept = list(surviving(old, text))
    for mention in kept:
        if mention.person is None:
            add(mention.span, None, mention.form)
    told = text.partition("reads:")[0]  # what a sign says stays as it is
    for pattern, person, form in _ways_to_call(description.people):
        for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", told):
            if not (_is_ordinary_word(match) if form == "name" else _is_longer_label(match, description)):
                add(match.span(), person.id, form)
    for mention in kept:
        if mention.form != "label":
            add(mention.span, mention.person, mention.form)
    people = {person.id: person for person in description.people}
    for word in re.finditer(r"\w+", told):
        if word[0].casefold() in PRONOUN_OF:
            here = sorted((one for one in found if one.span < word.span()), key=lambda one: one.span)
            if meant := _antecedent(word, [here, old.mentions, previous.mentions if previous else []], people):
                add(word.span(), meant.id, "pronoun")
    return sorted(found, key=lambda mention: mention.span)


def _is_ordinary_word(name: re.Match[str]) -> bool:
    """As in "Will it rain?" and "A dog barks", where somebody is called Will or A."""
    text = name.string
    following = re.match(r" ([a-z]+)", text[name.end() :])
    if not following or following[1] == "and" or verb_follows(text, name.end()):
        return False
    return opens_sentence(text, name.start()) and (name[0].casefold() in COMMON or following[1] in _SUBJECTS)


def _is_longer_label(label: re.Match[str], description: Description) -> bool:
    """Neither "the person in red and white" nor "the person in red shoes" is the person in red."""
    following = re.match(r" (?:and )?(\w+)", label.string[label.end() :])
    if not following or len(description.people) == 1:
        return False
    is_bare = not re.search(" (in|with) ", label[0])
    return following[1] in COLOURS | GARMENTS or (is_bare and following[0] in (" in", " with"))


def _antecedent(word: re.Match[str], places: list[list[Mention]], people: dict[str, Person]) -> Person | None:
    """`places` are the mentions before the pronoun in its cue, and then those further off."""
    text, pronoun, here = word.string, PRONOUN_OF[word[0].casefold()], places[0]
    for noun in re.finditer(r"\w+", text[: word.start()].lower()):
        if UNNAMED.get(noun[0]) in ("", pronoun) and not any(noun.start() in range(*one.span) for one in here):
            return None
    # "Thom looks at him" is of somebody else, and "Thom shuts the door behind him" is not.
    is_object = case_of(text, word.span()) == Case.OBJECT
    subjects = [one.person for one in here if is_object and case_of(text, one.span) == Case.SUBJECT][-1:]
    if any(one in people and people[one].pronoun == pronoun for one in subjects):
        return None
    for mentions in places:
        near = [people[one] for one in {mention.person for mention in mentions} - {*subjects} if one in people]
        if fitting := [person for person in near if person.pronoun in (None, pronoun)]:
            return fitting[0] if fitting[0].pronoun and means_only(fitting[0], near) else None
    return None


def _ways_to_call(people: list[Person]) -> list[tuple[str, Person, Literal["name", "label"]]]:
    """Patterns, the longest first. One part of a name will do if nobody shares it."""
    parts = Counter(part for person in people for part in set((person.name or "").split()))
    ways: list[tuple[str, Person, Literal["name", "label"]]] = []
    for person in people:
        ways.append((f"(?i:{re.escape(person.label)})", person, "label"))
        if name := person.name:
            own = [
                part
                for part in name.split()
                if parts[part] == 1 and part.istitle() and part.casefold().strip(".") not in COMMON | TITLES
            ]
            ways += [(re.escape(one), person, "name") for one in {name, name.upper(), name[0].upper() + name[1:], *own}]
    return sorted(ways, key=lambda way: -len(re.sub(r"\(\?i:|\\|\)", "", way[0])))


def surviving(old: Cue, text: str) -> Iterator[Mention]:
    """The mentions whose words are still in `text`, at their new places."""
    before, after = list(_TOKEN.finditer(old.text)), list(_TOKEN.finditer(text))
    old_words, words = ([token[0].casefold() for token in side] for side in (before, after))
    matcher = SequenceMatcher(None, old_words, words, autojunk=False)
    now = {before[a + step]: after[b + step] for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    for mention in old.mentions:
        tokens = [token for token in before if mention.span[0] <= token.start() < mention.span[1]]
        if tokens and all(token in now for token in tokens):
            start, end = now[tokens[0]].start(), now[tokens[-1]].end()
            if text[start:end].casefold() == old.text[slice(*mention.span)].casefold():
                yield replace(mention, span=(start, end))
