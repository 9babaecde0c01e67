"""Taking the main claims out of the small model's sentence. Its trailing details are what it most often invents."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from lemminflect import getAllLemmas

from kinescribe.english.action_words import PEOPLE
from kinescribe.english.inflection import base_form
from kinescribe.english.lexicon import ARTICLES, JOINERS, PREPOSITIONS, UNNAMED, words

SOMEONE = "someone"
_HUMANS = PEOPLE | UNNAMED.keys() - words("dog cat monkey baby") | words("people men women children individual others")
_OF_A_PERSON = words("hand hands foot feet legs face")
_OWNERS = words("his her their its")
_BEFORE_A_VERB = words("is are , and while then seen shown")
_ENDS = JOINERS | words(", . is are who which that")
_SAYS_NOTHING = words("be wear seem appear show see try attempt prepare perform engage face stand pose make get have")
"""Verbs of presence, and those that only lead up to another word."""
_AMOUNT = re.compile(r"\ban? (\w+ )?(group|piece|pair|set|series|variety|bunch|couple) of ")
_VAGUE = words("object item thing things objects items device")
_WHERE = words("in inside within with of for near among")
"""What follows these is the setting, which is told apart."""


class Clause(NamedTuple):
    subject: str
    """Empty for a person."""
    verb: str
    rest: str


def clauses_of(sentence: str) -> list[Clause]:
    """What the sentence's first subject does: each verb, in its base form, with the one phrase that follows it."""
    tokens = re.findall(r"[a-z][a-z'-]*|[,.]", _AMOUNT.sub("some ", sentence.lower()))
    subject = [
        *tokens[:2],
        *takewhile(lambda word: word not in _ENDS | PREPOSITIONS and not _verb(word, ""), tokens[2:]),
    ]
    rest = tokens[len(subject) :]
    if not rest or rest[0] == "of" or not _is_noun(subject[-1]):  # cut off, or "a close-up of"
        return []
    name = _noun_phrase(subject)
    if name == SOMEONE or subject[-1] in _OF_A_PERSON:
        return [Clause("", verb, words) for verb, words in _verb_phrases([subject[-1], *rest])]
    # Later verbs are as often of the scenery: "a tower with lights glowing".
    has_verb = _verb(next((word for word in rest if word not in ("is", "are", "seen", "shown")), ""), "is")
    return [Clause(name, *next(_verb_phrases([subject[-1], *rest]) if has_verb else iter(()), ("", "")))]


def _is_noun(word: str) -> bool:
    """By the dictionary, which lacks many nouns. One that is an adjective too, such as "small", isn't trusted."""
    known = getAllLemmas(word)
    return word in _HUMANS or word == "something" or not known or ("NOUN" in known and "ADJ" not in known)


def _verb_phrases(tokens: list[str]) -> Iterator[tuple[str, str]]:
    for at, (before, word) in enumerate(pairwise(tokens), 1):
        if before in JOINERS | {","} and word in ARTICLES:  # what follows is of somebody else
            return
        verb = _verb(word, before) if before in _BEFORE_A_VERB or at == 1 else ""
        if verb and verb not in _SAYS_NOTHING and (rest := _complement(tokens[at + 1 :])) is not None:
            yield verb, rest


def _verb(word: str, before: str) -> str:
    """The base form, if the word is a verb in -ing or, being no noun, in -s."""
    known = getAllLemmas(word)
    is_verb = word.endswith("ing") and (bool(before) or "NOUN" not in known)
    return base_form(word) if "VERB" in known and (is_verb or (word.endswith("s") and "NOUN" not in known)) else ""


def _complement(tokens: list[str]) -> str | None:
    """The object, or the first phrase of direction. None if the sentence was cut off before its end."""
    links = list(takewhile(PREPOSITIONS.__contains__, tokens))
    if links and links[0] in _WHERE and links != ["with"]:
        return ""
    rest = tokens[len(links) :]
    phrase = list(takewhile(lambda word: word not in _ENDS | PREPOSITIONS, rest))
    phrase = phrase[: next((at for at, word in enumerate(phrase) if at and word in ARTICLES), len(phrase))]
    if len(phrase) == len(rest):
        return "" if links else None
    if not phrase or (links == ["to"] and len(phrase) == 1):
        return " ".join(links[:1] if links[:1] in (["up"], ["down"], ["around"]) else [])
    if not _is_noun(phrase[-1]):
        return None if not links else ""  # it was cut between two adjectives
    noun = _noun_phrase(phrase)
    return "" if links == ["with"] and noun != SOMEONE else " ".join([*links, noun])


def _noun_phrase(phrase: list[str]) -> str:
    """The noun with its article and any noun before it. Adjectives, and who a person is, are left out."""
    if phrase[-1] in _HUMANS or phrase[-1] == "other":
        return SOMEONE
    if phrase[-1] in _VAGUE:
        return "something"
    opening = (
        "their"
        if phrase[0] in _OWNERS
        else phrase[0]
        if phrase[0] in ("the", "some")
        else "a" * (phrase[0] in ARTICLES)
    )
    inner = phrase[bool(opening) : -1][-1:]
    kept = [*(word for word in inner if _is_part_of_a_noun(word)), phrase[-1]]
    opening = "an" if opening == "a" and kept[0][0] in "aeio" else opening
    return " ".join([opening, *kept]).strip().removeprefix("some ")


def _is_part_of_a_noun(word: str) -> bool:
    """As in "a coffee cup" or "a parking lot"."""
    known = getAllLemmas(word)
    return word.endswith("ing") or ("NOUN" in known and "ADJ" not in known)
