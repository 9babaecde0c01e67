"""One sentence, with each mention tied to its track and to the same person's track in the sentence before."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Cue, Mention, Person, Word
from kinescribe.english.pronouns import PRONOUN_FORMS, Case, words_for
from kinescribe.film.narrate.wording import Predicate
from kinescribe.film.perceive.events import Movement
from kinescribe.speech.spans import Span


class Seen(NamedTuple):
    person: Person
    track: str


class Sentence(NamedTuple):
    text: str
    mentions: list[Mention]


def compose(
    subjects: Sequence[Seen], predicate: Predicate, other: Seen | None, before: Sequence[Seen], pronouns: bool
) -> Sentence:
    """Word a sentence. `before` is whom the last one mentions. If `other` is among `subjects`, it says "each other"."""
    if not subjects:
        return Sentence(capital(predicate.rest) + ("" if predicate.rest[-1] in ".!?…" else "."), [])
    heard = [seen.person for seen in before] if pronouns and len(subjects) == 1 else []
    here = [seen.person for seen in (*subjects, *filter(None, [other]))]
    text, mentions = "", []

    def mention(seen: Seen, case: Case) -> None:
        nonlocal text
        person = seen.person
        earlier = next((earlier.track for earlier in before if earlier.person is person), None)
        words, form = words_for(person, case, heard, here)
        mentions.append(Mention((len(text), len(text) + len(words)), person.id, form, seen.track, earlier))
        text += words

    for subject in subjects:
        text += " and " if text else ""
        mention(subject, Case.SUBJECT)
    plural = len(subjects) > 1 or (mentions[0].form == "pronoun" and text == "they")
    said, own, rest = predicate.conjugated(plural).partition(" their ")
    text += f" {said}"
    if own and len(subjects) == 1 and (pronoun := subjects[0].person.pronoun):
        word = PRONOUN_FORMS[pronoun][Case.POSSESSIVE]
        mentions.append(replace(mentions[0], span=(len(text) + 1, len(text) + 1 + len(word)), form="pronoun"))
        own = f" {word} "
    text += own + rest
    if other in subjects:
        text += " each other"
    elif other:
        text += " "
        mention(other, Case.OBJECT)
    return Sentence(capital(text) + ".", mentions)


def add_cue(cues: list[Cue], start: float, end: float, sentence: Sentence, chance: float, spoken: Span | None) -> None:
    (text, mentions), words = sentence, words_of(sentence.text, start, end)
    cues.append(Cue(f"c{len(cues) + 1}", start, end, text, None, round(chance, 2), {}, words, mentions, spoken))


def with_movement(cue: Cue, movement: Movement) -> Cue:
    """The cue with its action, its facts and its words' times. People's words share the time before and after."""
    texts, timed = cue.text.split(), movement.words
    before = len(cue.text[: cue.mentions[0].span[1]].split())
    subject = np.linspace(cue.start, timed[0].start, before + 1)
    other = np.linspace(timed[-1].end, cue.end, len(texts) - before - len(timed) + 1)[1:]
    edges = np.clip([*subject, *(word.end for word in timed), *other], cue.start, cue.end).round(3).tolist()
    words = [Word(text, *span) for text, span in zip(texts, pairwise(edges), strict=True)]
    return replace(
        cue, action=movement.action, facts=movement.facts, words=words, repetitions=movement.repetitions or UNSET
    )


def words_of(text: str, start: float, end: float) -> list[Word]:
    """A film cue's words, each with the times of the whole cue."""
    return [Word(word, start, end) for word in text.removesuffix(".").split()]


def capital(text: str) -> str:
    first = text[0].upper()
    return first + text[1:] if len(first) == 1 else text
