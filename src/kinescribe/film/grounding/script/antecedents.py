"""The phrases of a sentence that stand for a person (a name, pronoun or noun), with the grammatical case of each."""

import re
from dataclasses import dataclass
from typing import Literal

from kinescribe.english.lexicon import (
    FUNCTION_WORDS,
    JOINERS,
    POSSESSIVE,
    UNNAMED,
    WORD,
    is_adverb,
    verb_follows,
    word_before,
)
from kinescribe.english.pronouns import PRONOUN_FORMS, PRONOUN_OF
from kinescribe.film.grounding.script.records import Reference, Sentence

Case = Literal["subject", "object", "possessive", "reflexive"]
_AFTER_OBJECT = FUNCTION_WORDS | {"away", "again", "go", "close", "closer", "aside", "goodbye", "his", "too"}
_LISTED = re.compile(r",? and |, ")


@dataclass
class Phrase:
    reference: Reference
    kind: Literal["name", "pronoun", "noun"]
    pronoun: str | None
    """"he", "she" or "they": the pronoun that this is a form of, or that this noun takes."""
    case: Case = "object"
    shared: bool = False
    """One of several subjects, as in "Thom and Celia stand"."""


def phrases_of(sentence: Sentence) -> list[Phrase]:
    """The phrases in order. `sentence.references` must hold only its names so far."""
    text = sentence.text
    phrases = [Phrase(reference, "name", None) for reference in sentence.references]
    starts = {reference.span[0] for reference in sentence.references}
    for word in WORD.finditer(text):
        key = word[0].casefold()
        if any(start <= word.start() < end for start, end in (one.span for one in sentence.references)):
            continue
        if key in PRONOUN_OF:
            phrases.append(Phrase(Reference(word.span(), None, "pronoun"), "pronoun", PRONOUN_OF[key]))
        elif key in UNNAMED and not starts & {word.end() + 1, word.end() + 2}:  # not "the old man, Proog"
            phrases.append(Phrase(Reference(word.span(), None, "name"), "noun", UNNAMED[key] or None))
    phrases.sort(key=lambda phrase: phrase.reference.span)
    for place, phrase in enumerate(phrases):
        phrase.case = _case(phrase, text, first=not any(one.case == "subject" for one in phrases[:place]))
        phrase.reference.possessive = phrase.case == "possessive"
        if place and phrases[place - 1].case == "subject" and phrase.kind == "name":
            before = phrases[place - 1]
            if _LISTED.fullmatch(text, before.reference.span[1], phrase.reference.span[0]):
                phrase.case, phrase.shared, before.shared = "subject", True, True
    for phrase in phrases:
        phrase.reference.is_subject = phrase.case == "subject" and not phrase.shared
    return phrases


def _case(phrase: Phrase, text: str, first: bool) -> Case:
    start, end = phrase.reference.span
    word, rest = text[start:end].casefold(), text[end:]
    if phrase.kind == "pronoun":
        if word == "her":
            after = re.match(r" ([\w-]+)", rest)
            return "possessive" if after and after[1] not in _AFTER_OBJECT and not is_adverb(after[1]) else "object"
        if word in ("his", "hers", "their", "theirs"):
            return "possessive"
        return "subject" if word in PRONOUN_FORMS else "reflexive" if "sel" in word else "object"
    if POSSESSIVE.match(rest):
        return "possessive"
    before = word_before(text, start)
    opens_clause = not before.isalnum() or before in JOINERS
    if phrase.kind == "noun":
        return "subject" if verb_follows(text, end) or (first and start < 25) else "object"
    return "subject" if (opens_clause and first) or verb_follows(text, end) else "object"
