"""Cut a caption into a predicate for each action, so that each can stand as a sentence about "a person"."""

from collections.abc import Sequence
from itertools import pairwise

from kinescribe.inflection import third_person
from kinescribe.motion.caption import Phrase
from kinescribe.motion.captioning.phrases import LINKS, PEOPLE

_SUBJECT_WORDS = PEOPLE | {"a", "an", "the", "this", "he", "she", "they", "it", "who", "first"}
_DANGLING = LINKS | {"to", "by", "a", "the", "with", "of"}
# A skeleton shows no gender, whatever the training sentences said.
_NEUTRAL = {"his": "their", "her": "their", "him": "them", "himself": "themselves", "herself": "themselves"}
_SINGULAR = {"are": "is", "have": "has", **{verb: third_person(verb) for verb in ("do", "make", "take", "get", "go")}}


def predicates(words: Sequence[str], phrases: Sequence[Phrase]) -> list[list[tuple[str, int]]]:
    """For each phrase, its words and the index in `words` that times each."""
    starts = [0]
    for before, phrase in pairwise(phrases):
        links = [index for index in range(before.first + 1, phrase.first) if words[index] in LINKS]
        starts.append(links[-1] if links else phrase.first)
    edges = pairwise([*starts, len(words)])
    return [_predicate(words, phrase, *edge) for phrase, edge in zip(phrases, edges, strict=True)]


def _predicate(words: Sequence[str], phrase: Phrase, start: int, stop: int) -> list[tuple[str, int]]:
    named = [index for index in range(start, phrase.first) if words[index] in PEOPLE]
    start = named[0] + 1 if named else start
    while start < phrase.first and words[start] in _SUBJECT_WORDS | LINKS:
        start += 1
    # What follows "then" happens later, and names no action that could be timed or checked.
    stop = next((index for index in range(phrase.first, stop) if words[index] == "then"), stop)
    while stop > phrase.first + 1 and words[stop - 1] in _DANGLING:
        stop -= 1
    timed = [(_NEUTRAL.get(words[index], words[index]), index) for index in range(start, stop)]
    verb_at = next((at for at, (word, _) in enumerate(timed) if not word.endswith("ly")), 0)
    verb, index = timed[verb_at]
    if verb.endswith("ing") and verb != "swing":
        return [("is", start), *timed]
    timed[verb_at] = (third_person(verb) if verb == phrase.action.split()[0] else _SINGULAR.get(verb, verb), index)
    return timed
