"""After an edit, making every sentence follow: names, pronouns, verbs, co-references and times to speak.

A mention is reworded only if something that it depends on has changed, so a script keeps its author's choices.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.film.script.lexicon import ARTICLES, POSSESSIVE
from kinescribe.film.words.sentences import PRONOUN_REACH, capital, means_only
from kinescribe.inflection import PRONOUN_FORMS, Case
from kinescribe.review.grammar import PRONOUN_OF, as_plural, as_singular, case_of, opens_sentence, stands_alone
from kinescribe.review.records import called
from kinescribe.review.speaking import Schedule
from kinescribe.review.word_times import reworded


@dataclass(frozen=True)
class _Telling:
    """A cue, with all that its wording depends on."""

    cue: Cue
    previous: Cue | None
    people: Mapping[str | None, Person]

    def may_be_pronoun(self, mention: Mention) -> bool:
        person, previous = self.people.get(mention.person), self.previous
        if not person or person.pronoun not in PRONOUN_FORMS:
            return False
        earlier = [one for one in self.cue.mentions if one.span < mention.span]
        if any(one.person == person.id for one in earlier):
            return means_only(person, self._people_of(earlier))
        # A pronoun can't lean on a sentence that the listener never heard.
        if not previous or previous.spoken is None or self.cue.start - previous.end > PRONOUN_REACH:
            return False
        everyone = self._people_of([*previous.mentions, *self.cue.mentions])
        return any(one.person == person.id for one in previous.mentions) and means_only(person, everyone)

    def _people_of(self, mentions: list[Mention]) -> list[Person]:
        return [self.people.get(one.person) or Person("", "") for one in mentions]


def retold(before: Description, after: Description, written: Collection[str]) -> list[Cue]:
    """`written` are the cues whose words a person has just chosen."""
    old_people: dict[str | None, Person] = {person.id: person for person in before.people}
    people: dict[str | None, Person] = {person.id: person for person in after.people}
    was = {
        cue.id: _Telling(cue, last, old_people) for last, cue in zip([None, *before.cues], before.cues, strict=False)
    }
    schedule, cues = Schedule(after), list[Cue]()
    for cue in after.cues:
        previous, old = cues[-1] if cues else None, was.get(cue.id)
        if old and cue.id not in written:
            cue = _following(_Telling(cue, previous, people), old, after.source.kind == "film")
        cues.append(schedule.placed(_co_referred(cue, previous), old.cue if old else None))
    return schedule.with_freed_gaps(cues, before.cues)


def _following(now: _Telling, was: _Telling, is_film: bool) -> Cue:
    text, mentions = now.cue.text, list[Mention]()
    # From the end, so that the spans still to come stay true.
    for mention, old in zip(reversed(now.cue.mentions), reversed(was.cue.mentions), strict=True):
        start, end = mention.span
        form, words, rest = _worded(text, mention, old, now, was)
        later = [_found_again(one, text, end, rest, start + len(words)) for one in mentions]
        text = text[:start] + words + rest
        mentions = [replace(mention, span=(start, start + len(words)), form=form), *later]
    if text == now.cue.text and mentions == now.cue.mentions:
        return now.cue
    return replace(reworded(now.cue, text, is_film), mentions=mentions)


def _found_again(mention: Mention, text: str, end: int, rest: str, offset: int) -> Mention:
    """`text[end:]` has become `rest`, which starts at `offset`. Verbs round the mention may have changed."""
    words = text[slice(*mention.span)]
    places = [at for at in range(len(rest) + 1) if rest.startswith(words, at)]
    start = offset + min(places, key=lambda at: abs(at - mention.span[0] + end), default=0)
    return replace(mention, span=(start, start + len(words)))


def _worded(
    text: str, mention: Mention, old: Mention, now: _Telling, was: _Telling
) -> tuple[Literal["name", "label", "pronoun"], str, str]:
    """The mention's form, its words, and the text that follows it."""
    start, end = mention.span
    words, rest, person, earlier = (
        text[start:end],
        text[end:],
        now.people.get(mention.person),
        was.people.get(old.person),
    )
    if person is None:
        return mention.form, words, rest
    may, could = now.may_be_pronoun(mention), was.may_be_pronoun(old)
    is_renamed = not earlier or called(earlier) != called(person)
    is_recast = not earlier or earlier.pronoun != person.pronoun
    if may == could and not is_renamed and not is_recast:
        return mention.form, words, rest
    case, was_plural = case_of(text, mention.span), words.casefold() == "they"
    if mention.form == "pronoun":
        is_same = (
            earlier is not None and earlier.id == person.id and person.pronoun in (None, PRONOUN_OF.get(words.lower()))
        )
        if is_same and not (earlier and earlier.pronoun and is_recast) and (may or not could):
            return mention.form, words, rest
        # "Person 4 lifts their hand" needs no known pronoun.
        is_own = case == Case.POSSESSIVE and {one.person for one in now.cue.mentions if one.span < mention.span} == {
            person.id
        }
        as_pronoun = may or case == Case.REFLEXIVE or is_own
    else:
        is_free = may and (not could or mention.person != old.person) and now.cue.edited is not True
        as_pronoun = is_free and stands_alone(text, mention.span)
        if len({one.person for one in now.cue.mentions}) == 1:
            rest = _with_own_pronoun(rest, earlier, person, [one.span[0] - end for one in now.cue.mentions])
    is_plural = as_pronoun and person.pronoun == "they" and case == Case.SUBJECT
    if is_plural and not was_plural:
        plural = as_plural(rest)
        as_pronoun, rest = plural is not None, plural or rest
    elif was_plural and not is_plural:
        rest = as_singular(rest)
    form: Literal["name", "label", "pronoun"] = "pronoun" if as_pronoun else "name" if person.name else "label"
    if as_pronoun:
        words = PRONOUN_FORMS[person.pronoun or "they"][case]
        if mention.form != "pronoun" and (ending := POSSESSIVE.match(rest)):
            rest = rest[len(ending[0].rstrip()) :]
    elif mention.form == "pronoun":
        words, rest = called(person), "'s" * (case in (Case.POSSESSIVE, Case.INDEPENDENT)) + rest
    elif is_renamed:
        words = called(person)
    else:
        return mention.form, words, rest
    return form, capital(words) if opens_sentence(text, start) else words, rest


def _with_own_pronoun(rest: str, earlier: Person | None, person: Person, mentioned: list[int]) -> str:
    """ "Lifts their hand" is no mention, but follows its subject where nobody else comes between."""
    old, new = (PRONOUN_FORMS.get((one and one.pronoun) or "they", PRONOUN_FORMS["they"]) for one in (earlier, person))
    found = re.match(rf"( \w+)((?: \w+){{0,2}}?) ({old[Case.POSSESSIVE]}(?= \w)|{old[Case.REFLEXIVE]})\b", rest)
    if not found or found.start(3) in mentioned or any(w in ARTICLES or w.endswith("s") for w in found[2].split()):
        return rest
    case = case_of(rest, found.span(3))
    return rest if case == Case.OBJECT else rest[: found.start(3)] + new[case] + rest[found.end(3) :]


def _co_referred(cue: Cue, previous: Cue | None) -> Cue:
    earlier = reversed(previous.mentions if previous else [])
    tracks: dict[str | None, str | None] = {one.person: one.track for one in earlier if one.person}
    if all(mention.previous_track == tracks.get(mention.person) for mention in cue.mentions):
        return cue
    return replace(cue, mentions=[replace(one, previous_track=tracks.get(one.person)) for one in cue.mentions])
