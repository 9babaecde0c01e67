"""The English that must change with a mention: a pronoun's case, and the verbs that agree with it."""

import re

from kinescribe.english.inflection import base_form, third_person
from kinescribe.english.lexicon import COMMON, FUNCTION_WORDS, JOINERS, POSSESSIVE, Span, is_adverb, word_before
from kinescribe.english.pronouns import PRONOUN_FORMS, PRONOUN_OF, Case
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.text.measured import FORMS

_MORE_VERBS = (
    "approach bring come do enter exit face fall follow frown gaze give glance go grab grin head help hold hug keep"
    " kiss leave let make move nod pause put return shake shrug sigh stare step stop take wait watch"
    " flinch press stay strike lean smile laugh cry sing sleep rise read write eat smoke cook cut play ride"
    " fire use open lift look work paint pour wash examine operate speak cross"
)
_VERBS = {*(name.split()[0] for name in ACTIONS), *FORMS, *_MORE_VERBS.split()}
SINGULAR_OF = {verb: third_person(verb) for verb in _VERBS} | {"are": "is", "have": "has"}
PLURAL_OF = {singular: plural for plural, singular in SINGULAR_OF.items()}
_MAY_BE_VERB = re.compile(r"(?:^|,? and|,? or|,)(?: then| [a-z]{3,}ly(?= ))? ([a-z]+)")


def opens_sentence(text: str, start: int) -> bool:
    return word_before(text, start) in ".!?…" and not re.search(r"\b(Mrs?|Ms|Dr|Prof|Capt|Lt|Sgt)\. $", text[:start])


def case_of(text: str, span: Span) -> Case:
    words, rest = text[slice(*span)].casefold(), text[span[1] :]
    following = re.match(r" (\w+)", rest)
    if words == "her":
        is_object = not following or following[1] in FUNCTION_WORDS | {"away", "again", "his", "her", "close"}
        return Case.OBJECT if is_object or (following and is_adverb(following[1])) else Case.POSSESSIVE
    if words == "his" and not following:
        return Case.INDEPENDENT
    if words == "themselves":
        return Case.REFLEXIVE
    if words in PRONOUN_OF:
        return Case(PRONOUN_FORMS[PRONOUN_OF[words]].index(words))
    if ending := POSSESSIVE.match(rest):
        return Case.POSSESSIVE if re.match(r" ?\w", rest[ending.end() :]) else Case.INDEPENDENT
    before = word_before(text, span[0])
    leads = (before in JOINERS or before in ",;:") and following and following[1] not in COMMON
    return Case.SUBJECT if opens_sentence(text, span[0]) or leads else Case.OBJECT


def agreeing(text: str, subject_end: int, to_plural: bool) -> tuple[dict[Span, str], bool]:
    """The verbs of a drafted sentence in the other number, and whether every word that may be one is known."""
    other, found = PLURAL_OF if to_plural else SINGULAR_OF, list(_MAY_BE_VERB.finditer(text[subject_end:]))
    words = {(subject_end + one.start(1), subject_end + one.end(1)): one[1] for one in found if one[1] not in COMMON}
    verbs = {span: other[word] for span, word in words.items() if word in other}
    if (
        words
        and found[0].start() == 0
        and (first := next(iter(words))) not in verbs
        and first[0] == subject_end + found[0].start(1)
    ):
        # A draft may have any verb, and the word straight after its subject is one.
        base = base_form(words[first])
        if words[first] == (third_person(base) if to_plural else base):
            verbs = {first: base if to_plural else third_person(base)} | verbs
    return verbs, bool(words) and found[0].start() == 0 and len(verbs) == len(words)
