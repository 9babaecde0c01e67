"""Find a caption's actions, including verbs that no list holds, which a model learns from the user's sentences."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from kinescribe.english.action_words import LINKS, ROLES
from kinescribe.english.inflection import base_form, is_inflected
from kinescribe.motion.text.caption import Phrase
from kinescribe.motion.text.captioning.clauses import AFTER_AN_OBJECT, ARTICLES, LEADING_VERBS, SUBJECTS
from kinescribe.motion.text.captioning.phrases import phrases_of

_BEFORE_A_VERB = ("then", "finally", "afterwards", "while", "whilst")  # "and" may join nouns: "hips and shoulders"
_NAME_NO_ACTION = {"be", "have", *LEADING_VERBS.split()}
_LONGEST_NAME = 2


def caption_phrases(words: Sequence[str]) -> list[Phrase]:
    """The phrases that `phrases_of` finds, and one at the verb of each clause with no listed action."""
    found = {phrase.first: phrase.action for phrase in phrases_of(words)}
    links = [index for index, word in enumerate(words) if word in LINKS]
    for link, stop in pairwise([-1, *links, len(words)]):
        if not any(link < first < stop for first in found):
            found |= _action_in(words[:stop], link + 1)
    return [Phrase(found[first], first, stop) for first, stop in pairwise([*sorted(found), len(words) + 1])]


def _action_in(words: Sequence[str], start: int) -> dict[int, str]:
    """The action of the clause from `start` on, by its word's index. Empty unless the verb's place is clear."""
    at = start + (start < len(words) and words[start] in ARTICLES)
    if at < len(words) and words[at] in SUBJECTS | ROLES:
        at += 1
    elif at > start or not start or words[start - 1] not in _BEFORE_A_VERB:
        return {}
    subject_ends = at
    while at < len(words) and (words[at] in ("is", "was") or words[at].endswith("ly")):
        at += 1
    if at == len(words) or not is_inflected(words[at]):
        return {}
    if {"is", "was"} & set(words[subject_ends:at]) and not words[at].endswith("ing"):  # "is tired"
        return {}
    verb = base_form(words[at])
    if verb in ("do", "perform") and ARTICLES & set(words[at + 1 : at + 2]):  # "does a curtsy"
        name = list(takewhile(lambda word: word not in AFTER_AN_OBJECT and not word.endswith("ly"), words[at + 2 :]))
        return {at + 2: " ".join(name)} if 0 < len(name) <= _LONGEST_NAME else {}
    return {} if verb in _NAME_NO_ACTION else {at: verb}
