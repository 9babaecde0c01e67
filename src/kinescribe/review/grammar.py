"""The English that must change with a mention: a pronoun's case, and the verbs that agree with it."""

import re
from enum import IntEnum

from kinescribe.film.script.lexicon import COMMON, FUNCTION_WORDS, JOINERS, POSSESSIVE, is_adverb, word_before
from kinescribe.film.words.verbs import FROM_PARTICIPLE
from kinescribe.inflection import third_person
from kinescribe.motion.actions import ACTIONS


class Case(IntEnum):
    SUBJECT, OBJECT, POSSESSIVE, REFLEXIVE = range(4)


FORMS = {
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "her", "herself"),
    "they": ("they", "them", "their", "themself"),
}
PRONOUN_OF = {form: pronoun for pronoun, forms in FORMS.items() for form in forms}

_PLURALS = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go", "focuses": "focus"}
_PLURALS |= {f"{one}n{mark}t": f"{_PLURALS[one]}n{mark}t" for one in ("is", "has", "was", "does") for mark in "'\u2019"}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_MODALS = frozenset(("can", "cannot", "will", "must", "may", "might", "could", "would", "should", "did", "had"))
_MORE_VERBS = (
    "approach come enter exit face follow frown gaze give glance go grab grin head hug kiss leave nod pause reach"
    " return shake shrug sigh stare step stop take wait watch"
)
_VERBS = {*FROM_PARTICIPLE.values(), *(name.split()[0] for name in ACTIONS), *_MORE_VERBS.split()}
_BEFORE_A_VERB = r"(?:(?:then|now|also|still|just|[a-z]+ly) )*"
_WORD = r"[a-z]+(?:['\u2019]t)?(?![\w-])"


def opens_sentence(text: str, start: int) -> bool:
    return word_before(text, start) in ".!?…"


def case_of(text: str, span: tuple[int, int]) -> Case:
    words, rest = text[slice(*span)].casefold(), text[span[1] :]
    if words == "her":
        following = re.match(r" (\w+)(\W?)", rest)
        is_object = not following or following[1] in FUNCTION_WORDS | {"away", "again", "his", "her", "close"}
        return Case.OBJECT if is_object or (following and is_adverb(following[1])) else Case.POSSESSIVE
    if words in PRONOUN_OF:
        return Case(FORMS[PRONOUN_OF[words]].index(words))
    if POSSESSIVE.match(rest):
        return Case.POSSESSIVE
    before = word_before(text, span[0])
    leads = before in JOINERS or before in ",;:"
    return Case.SUBJECT if opens_sentence(text, span[0]) or (leads and _verb_at(rest)) else Case.OBJECT


def stands_alone(text: str, span: tuple[int, int]) -> bool:
    """Not "Thom and Celia", "Thom, in red," or "young Thom", where a pronoun wouldn't do or the verb is shared."""
    before, rest = word_before(text, span[0]), text[span[1] :]
    case = case_of(text, span)
    if case == Case.SUBJECT:
        return before != "and" and _verb_at(rest) is not None
    return before != "and" and not rest.startswith((" and ", " who ", ", who ")) and before not in ("the", "a")


def agreeing(rest: str, plural: bool) -> str | None:
    """What follows a subject, with its verbs in the other number. None if some word may or may not be its verb."""
    contracted = re.match(r"['\u2019](s|re)\b", rest)
    if contracted:
        return (" are" if plural else " is") + rest[contracted.end() :]
    first = _verb_at(rest)
    if first is None:
        return None if plural else rest
    verbs = [first]
    clause_end = re.search(r"[.;!?]| (?:as|while|who|which|that|when|but|until|because) |$", rest)
    for joined in re.finditer(rf"(?:,? and |, | then ){_BEFORE_A_VERB}({_WORD})", rest):
        if joined.start() < first.end() or (clause_end and joined.start() >= clause_end.start()):
            continue
        word = joined[1]
        if word in COMMON or word.endswith("s") != plural:
            continue
        follows_things = word_before(rest, joined.start()).endswith("s") and joined.start() > verbs[-1].end()
        if (_plural(word) if plural else word) in _VERBS | _SINGULARS.keys() and (
            "then" in joined[0] or not follows_things or rest[joined.end() :][:1] == " "
        ):
            verbs.append(joined)
        elif plural:
            return None
    for verb in reversed(verbs):
        rest = rest[: verb.start(1)] + (_plural if plural else _singular)(verb[1]) + rest[verb.end(1) :]
    return rest


def _verb_at(rest: str) -> re.Match[str] | None:
    found = re.match(rf" {_BEFORE_A_VERB}({_WORD})", rest)
    return found if found and found[1] not in COMMON else None


def _plural(verb: str) -> str:
    if verb in _PLURALS or not verb.endswith("s"):
        return _PLURALS.get(verb, verb)
    if verb.endswith("ies") and not re.fullmatch(r"(un)?.ies", verb):
        return verb[:-3] + "y"
    return verb[:-2] if re.search(r"(ss|sh|[^a]ch|[eo]ach|x|zz|tz|[^th]o)es$", verb) else verb[:-1]


def _singular(verb: str) -> str:
    is_timeless = verb in _MODALS or verb.endswith(("n't", "n\u2019t")) or re.search(r"..[^e]ed$", verb)
    return _SINGULARS.get(verb) or (verb if is_timeless or len(verb) < 2 else third_person(verb))
