"""The English that must change with a mention: a pronoun's case, and the verbs that agree with it."""

import re
from collections.abc import Callable

from kinescribe.film.script.lexicon import (
    COMMON,
    FUNCTION_WORDS,
    JOINERS,
    POSSESSIVE,
    PREPOSITIONS,
    is_adverb,
    word_before,
)
from kinescribe.film.words.verbs import FROM_PARTICIPLE
from kinescribe.inflection import IRREGULAR, PRONOUN_FORMS, Case, third_person
from kinescribe.motion.actions import ACTIONS

PRONOUN_OF = {form: pronoun for pronoun, forms in PRONOUN_FORMS.items() for form in forms}

_PLURALS = {"is": "are", "has": "have", "was": "were", "does": "do", "goes": "go", "focuses": "focus"}
_PLURALS |= {f"{one}n{mark}t": f"{_PLURALS[one]}n{mark}t" for one in ("is", "has", "was", "does") for mark in "'\u2019"}
_SINGULARS = {plural: singular for singular, plural in _PLURALS.items()}
_MODALS = frozenset(("can", "cannot", "will", "must", "may", "might", "could", "would", "should", "did", "had"))
_MORE_VERBS = (
    "approach come enter exit face follow frown gaze give glance go grab grin head hug kiss leave nod pause reach"
    " put return shake shrug sigh stare step stop take wait watch"
)
_VERBS = {*FROM_PARTICIPLE.values(), *(name.split()[0] for name in ACTIONS), *_MORE_VERBS.split()}
_ADVERB = r"(?:then|now|also|still|just|always|never|often|sometimes|almost|again|even|first|soon|too|half|[a-z]+ly)"
_VERB = rf"(?:(?!(?:fly|rely|reply|apply|supply)\b){_ADVERB} )*([a-z]+(?:['\u2019]t)?)(?![\w-])"
_AN_OBJECT = re.compile(r" (?:an?|the|his|her|their|him|them|it|us)\b")
_PARTICLE = re.compile(r" (?:away|back|off|out|around|inside|forward|ahead|[a-z]+ly)\b(?! \w)")
_NEW_CLAUSE = re.compile(r"[.;!?](?! Then )| (?:as|while|who|which|that|when|until|because) |$")


def opens_sentence(text: str, start: int) -> bool:
    return word_before(text, start) in ".!?…" and not re.search(r"\b(Mrs?|Ms|Dr|Prof|Capt|Lt|Sgt)\. $", text[:start])


def case_of(text: str, span: tuple[int, int]) -> Case:
    words, rest = text[slice(*span)].casefold(), text[span[1] :]
    if words == "her":
        following = re.match(r" (\w+)(\W?)", rest)
        is_object = not following or following[1] in FUNCTION_WORDS | {"away", "again", "his", "her", "close"}
        return Case.OBJECT if is_object or (following and is_adverb(following[1])) else Case.POSSESSIVE
    if words == "his" and not re.match(r" \w", rest):
        return Case.INDEPENDENT
    if words in PRONOUN_OF:
        return Case(PRONOUN_FORMS[PRONOUN_OF[words]].index(words))
    if ending := POSSESSIVE.match(rest):
        return Case.POSSESSIVE if re.match(r" ?\w", rest[ending.end() :]) else Case.INDEPENDENT
    before = word_before(text, span[0])
    leads = before in JOINERS or before in ",;:"
    return Case.SUBJECT if opens_sentence(text, span[0]) or (leads and _verb_at(rest)) else Case.OBJECT


def stands_alone(text: str, span: tuple[int, int]) -> bool:
    """Not "Thom and Celia", "Thom, in red," or "young Thom", where a pronoun wouldn't do or the verb is shared."""
    before, rest = word_before(text, span[0]), text[span[1] :]
    if before == "and":
        return False
    if case_of(text, span) == Case.SUBJECT:
        return _verb_at(rest) is not None
    is_led = before in PREPOSITIONS - {"up", "down", "off", "out"} or _plural(before) in _VERBS
    return (is_led or opens_sentence(text, span[0])) and not rest.startswith((" and ", " who ", ", who "))


def as_plural(rest: str) -> str | None:
    """What follows a subject, for "they". None unless every verb is certain, and can be changed back."""
    verbs, doubtful = _verbs_in(rest, of_plural=False)
    plural = _changed(rest, verbs, _plural)
    return plural if verbs and not doubtful and as_singular(plural) == rest else None


def as_singular(rest: str) -> str:
    """What follows "they", for one name."""
    rest = re.sub(r"^['\u2019](re|ve)\b", lambda short: " are" if short[1] == "re" else " have", rest)
    return _changed(rest, _verbs_in(rest, of_plural=True)[0], _singular)


def _verbs_in(rest: str, of_plural: bool) -> tuple[list[re.Match[str]], bool]:
    """The subject's verbs, and whether some other word may be one too."""
    first = _verb_at(rest)
    if not first:
        return [], True
    verbs, doubtful = [first], False
    clause_end = next(_NEW_CLAUSE.finditer(rest, first.end())).start()
    for joined in re.compile(rf"(?:,? (?:and|or|but|then) |, |\. Then ){_VERB}").finditer(rest, first.end()):
        word, after = joined[1], rest[joined.end() :]
        is_singular = word in _PLURALS or (word.endswith("s") and not word.endswith("ss"))
        if word in COMMON or is_singular == of_plural:
            continue
        is_next = joined.start() == verbs[-1].end() and verbs[-1][1] not in ("is", "are")
        may_be_listed = not is_next and word_before(rest, joined.start()).endswith("s")
        is_known = _plural(word) in _VERBS | _SINGULARS.keys() and (
            not may_be_listed or after[:1] == " " or "then" in joined[0]
        )
        has_particle = " and " in joined[0] and not may_be_listed and _PARTICLE.match(after)
        looks_like_one = (is_next or has_particle or _AN_OBJECT.match(after)) and not word.endswith("ing")
        if joined.start() < clause_end and (is_known or looks_like_one):
            verbs.append(joined)
        else:
            doubtful = True
    return verbs, doubtful


def _changed(rest: str, verbs: list[re.Match[str]], change: Callable[[str], str]) -> str:
    for verb in reversed(verbs):
        rest = rest[: verb.start(1)] + change(verb[1]) + rest[verb.end(1) :]
    return rest


def _verb_at(rest: str) -> re.Match[str] | None:
    found = re.match(f" {_VERB}", rest)
    return found if found and found[1] not in COMMON - {"back", "near"} else None


def _plural(verb: str) -> str:
    if verb in _PLURALS or not verb.endswith("s"):
        return _PLURALS.get(verb, verb)
    if verb.endswith("ies") and not re.fullmatch(r"(un)?.ies", verb):
        return verb[:-3] + "y"
    return verb[:-2] if re.search(r"(ss|sh|[^a]ch|[eot]ach|x|zz|tz|[^th]o)es$", verb) else verb[:-1]


def _singular(verb: str) -> str:
    is_timeless = (
        verb in _MODALS or verb in IRREGULAR or verb.endswith(("n't", "n\u2019t")) or re.search(r"..[^e]ed$", verb)
    )
    return _SINGULARS.get(verb) or (verb if is_timeless or len(verb) < 2 else third_person(verb))
