"""Finding whom a typed sentence mentions."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.film.script.lexicon import COMMON, TITLES
from kinescribe.review.grammar import PRONOUN_OF
from kinescribe.review.records import track_on_screen

_TOKEN = re.compile(r"\w+|\S")


def mentions_in(text: str, old: Cue, previous: Cue | None, description: Description) -> list[Mention]:
    """Names and labels as typed, the old mentions whose words stayed, and pronouns that can mean only one person."""
    found: list[Mention] = []

    def add(span: tuple[int, int], person: str | None, form: Literal["name", "label", "pronoun"]) -> None:
        if all(span[1] <= other.span[0] or other.span[1] <= span[0] for other in found):
            before = next((one.track for one in old.mentions if one.person == person and one.track), None)
            track = person and (before or track_on_screen(description.tracks, person, old.start, old.end))
            found.append(Mention(span, person, form, track))

    for pattern, person, form in _ways_to_call(description.people):
        for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", text):
            if form == "name" or not re.match(r" (in|with) ", text[match.end() :]) or _has_only(description, person):
                add(match.span(), person.id, form)
    for mention in _surviving(old, text):
        if mention.form != "label":
            add(mention.span, mention.person, mention.form)
    people = {person.id: person for person in description.people}
    for word in re.finditer(r"\w+", text):
        if pronoun := PRONOUN_OF.get(word[0].casefold()):
            here = [mention for mention in found if mention.span[0] < word.start()]
            places = [here, old.mentions, previous.mentions if previous else []]
            for mentions in places:
                near = [people[one] for one in {mention.person for mention in mentions} if one in people]
                if fitting := [person for person in near if person.pronoun == pronoun]:
                    if len(fitting) == 1:
                        add(word.span(), fitting[0].id, "pronoun")
                    break
    return sorted(found, key=lambda mention: mention.span)


def _has_only(description: Description, person: Person) -> bool:
    """ "The person in red with a hat" is this label and more, unless there are others whom it could mean."""
    return len(description.people) == 1 or " in " in person.label or " with " in person.label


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
            ways += [
                (f"(?i:{re.escape(one[0])}){re.escape(one[1:])}", person, "name") for one in [name] * name.islower()
            ]
            ways += [(re.escape(one), person, "name") for one in {name, name.upper(), name[0].upper() + name[1:], *own}]
    return sorted(ways, key=lambda way: -len(re.sub(r"\(\?i:|\\|\)", "", way[0])))


def _surviving(old: Cue, text: str) -> Iterator[Mention]:
    before, after = list(_TOKEN.finditer(old.text)), list(_TOKEN.finditer(text))
    matcher = SequenceMatcher(None, *([one[0].casefold() for one in side] for side in (before, after)), autojunk=False)
    now = {before[a + step]: after[b + step] for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    for mention in old.mentions:
        tokens = [token for token in before if mention.span[0] <= token.start() < mention.span[1]]
        if tokens and all(token in now for token in tokens):
            start, end = now[tokens[0]].start(), now[tokens[-1]].end()
            if text[start:end].casefold() == old.text[slice(*mention.span)].casefold():
                yield replace(mention, span=(start, end))
