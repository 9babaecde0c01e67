"""Cut a caption into a predicate for each action, so that each can stand as a sentence about "a person"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from kinescribe.english.action_words import LINKS, PEOPLE
from kinescribe.english.inflection import IRREGULAR, third_person
from kinescribe.motion.text.caption import Phrase

Predicate = list[tuple[str, int]]
"""Words, each with the index of the caption's word that times it."""

SUBJECTS = PEOPLE | {"he", "she", "they", "who", "persons", "humans", "people"}
ARTICLES = {"a", "an", "the", "another"}
_POSSESSIVES = {"his", "their", "its"}
_PREPOSITIONS = {"to", "by", "with", "of", "at", "from", "for", "into", "onto", "towards", "toward"}
_BEFORE_A_NOUN = ARTICLES | _POSSESSIVES | _PREPOSITIONS | {"her", "both", "few", "two", "on", "in"}
_DANGLING = LINKS | ARTICLES | _POSSESSIVES | _PREPOSITIONS | {"or", "than", "is", "he", "she", "they"}
AFTER_AN_OBJECT = LINKS | ARTICLES | _PREPOSITIONS | {"in", "on", "again", "twice", ""}
# A skeleton shows no gender, whatever the training sentences said.
_NEUTRAL = {"him": "them", "he": "the person", "she": "the person", "he's": "the person is", "she's": "the person is"}
_NEUTRAL |= dict.fromkeys(("his", "her", "its"), "their")
_NEUTRAL |= dict.fromkeys(("himself", "herself", "itself"), "themselves")
LEADING_VERBS = "do make take get go perform start begin continue keep try move use bring come appear seem proceed"
_SINGULAR = {"are": "is", "were": "was", "have": "has"} | {verb: third_person(verb) for verb in LEADING_VERBS.split()}
_OTHER_VERBS = {"is", "was", "has", "did", "made", "went", "began", "kept", "lost", *IRREGULAR, *_SINGULAR}
_NO_VERB = re.compile(r".*(wards|ways|thing|ss|ous|'s)|(a|thi|hi|it|time|second|hand|arm|leg|knee)s|during|speed")
_PARTICIPLE = re.compile(r".*[aeiouy].*ing")
_ADVERBS = re.compile(r"(very )?\w+ly( (and |but )?\w+ly)*")
_SAID_TWICE = ("cha", "can", "bye")


def predicates(words: Sequence[str], phrases: Sequence[Phrase]) -> list[Predicate]:
    """A predicate for each phrase. Words after a "then" with no action can't be timed, and are dropped."""
    starts = [max((index for index in range(phrases[0].first) if words[index] == "then"), default=0)]
    for before, phrase in pairwise(phrases):
        links = [index for index in range(before.first + 1, phrase.first) if words[index] in LINKS]
        starts.append(links[-1] if links else phrase.first)
    edges = pairwise([*starts, len(words)])
    return [_predicate(words, phrase, *edge) for phrase, edge in zip(phrases, edges, strict=True)]


def _predicate(words: Sequence[str], phrase: Phrase, start: int, stop: int) -> Predicate:
    stop = next((index for index in range(phrase.first, stop) if words[index] == "then"), stop)
    while stop > phrase.first + 1 and words[stop - 1] in _DANGLING:
        stop -= 1
    opening, rest = _opening(words, phrase, start)
    return _without_stutter(opening + _neutral(words[:stop], rest))


def _opening(words: Sequence[str], phrase: Phrase, start: int) -> tuple[Predicate, int]:
    """The words up to a verb that agrees with "a person", and the index of the next."""
    start = next((index + 1 for index in range(start, phrase.first) if words[index] in SUBJECTS), start)
    at = next((index for index in range(start, phrase.first) if _is_a_verb(words, index)), phrase.first)
    verb, is_plain = words[at], words[at] == phrase.action.split()[0]
    articles = [index for index in range(start, at) if words[index] in ARTICLES]
    if articles and (is_plain or (articles[-1] == at - 1 and verb.endswith("ing"))):
        noun = articles[-1]  # as in "a left turn", or "in a sitting position"
        return ([("is", noun - 1)], noun - 1) if noun and words[noun - 1] == "in" else ([("does", noun)], noun)
    first = next((index for index in range(start, at) if _ADVERBS.fullmatch(" ".join(words[index:at]))), at)
    adverbs = [(words[index], index) for index in range(first, at)]
    if _PARTICIPLE.fullmatch(verb):
        return [("is", first), *adverbs, (verb, at)], at + 1
    return [*adverbs, (_SINGULAR.get(verb, third_person(verb) if is_plain else verb), at)], at + 1


def _is_a_verb(words: Sequence[str], index: int) -> bool:
    word = words[index]
    if index and words[index - 1] in _BEFORE_A_NOUN:
        return False
    return word in _OTHER_VERBS or (word.endswith(("s", "ing", "ed")) and not _NO_VERB.fullmatch(word))


def _neutral(words: Sequence[str], start: int) -> Predicate:
    neutral = []
    for index, (word, following) in enumerate(pairwise([*words[start:], ""]), start):
        is_object = word == "her" and following in AFTER_AN_OBJECT
        neutral += [(own, index) for own in _NEUTRAL.get("him" if is_object else word, word).split()]
    return neutral


def _without_stutter(predicate: Predicate) -> Predicate:
    """Drop words that repeat those just before them, as a decoder writes when it is unsure."""
    kept: Predicate = []
    for timed in predicate:
        kept.append(timed)
        said = [word for word, _ in kept]
        sizes = range(1 + (timed[0] in _SAID_TWICE), len(said) // 2 + 1)
        del kept[len(kept) - next((size for size in sizes if said[-size:] == said[-2 * size : -size]), 0) :]
    return kept
