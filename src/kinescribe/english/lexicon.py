"""The word lists and small tests of English that finding names and pronouns relies on."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


Span = tuple[int, int]
"""A range of characters in a text."""
WORD = re.compile(r"[^\W\d_]+(?:(?:-|['\u2019](?!(?:[sS]|d|ll|re|ve|t|m)\b))[^\W\d_]+)*")
"""O'Brien and Jean-Luc are words; the ending of Thom's isn't part of one."""
POSSESSIVE = re.compile(r"['\u2019](?:[sS]\b|\s)")

FAMILY_TITLES = {
    **dict.fromkeys(words("mr mister sir lord king prince uncle father brother grandpa"), "he"),
    **dict.fromkeys(words("mrs ms miss lady dame madame queen princess aunt mother sister grandma"), "she"),
}
"""Titles that tell apart people who share a surname, with the pronoun that each implies."""
TITLES = frozenset(FAMILY_TITLES) | words(
    "dr doctor prof professor captain capt commander lieutenant lt sergeant sgt colonel col major general admiral"
    " officer detective inspector agent sheriff judge president senator counselor counsellor nurse reverend rev"
    " ensign chief corporal private coach"
)
PARTICLES = words("de del della di da du la le van von der den bin al")

ARTICLES = words("a an the this that another each every some one")
PREPOSITIONS = words(
    "about above across after against along alongside among around at behind below beneath beside between by down for"
    " from in inside into near of off on onto opposite out outside over past through to toward towards under up upon"
    " with within without"
)
JOINERS = words("and as but then while when before until so or because if that now later meanwhile where once")
FUNCTION_WORDS = ARTICLES | PREPOSITIONS | JOINERS
COMMON = FUNCTION_WORDS | words(
    "he she they it we you i him his her them their its there here both all two three still next elsewhere back"
    " someone somebody everyone people suddenly slowly what who why how yes no not"
)
_NOT_ADVERBS = words("ally belly curly dolly elderly family frilly jelly lolly lovely only silly ugly woolly")

UNNAMED = {
    **dict.fromkeys(
        words("man boy guy gentleman father dad son brother husband boyfriend waiter policeman king groom"), "he"
    ),
    **dict.fromkeys(
        words("woman girl lady mother mom mum daughter sister wife girlfriend waitress actress queen bride"), "she"
    ),
    **dict.fromkeys(
        words(
            "person stranger child kid baby teenager teen friend boss doctor nurse officer guard soldier captain"
            " driver clerk teacher student customer bartender barman attendant receptionist cop detective agent"
            " worker blonde brunette redhead patient colleague neighbor neighbour pilot scientist assistant"
            " dog cat monkey"
        ),
        "",
    ),
}
"""Nouns that a pronoun may refer to in place of a named role, with the pronoun that each takes, if any."""


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in _NOT_ADVERBS


def verb_follows(text: str, end: int) -> bool:
    """Whether a singular verb follows `end`. Descriptions are in the present tense, so it ends in s."""
    found = re.match(r"(?: (?:[a-z]+ly|then|now|also|still|just))* ([a-z]+(?:[a-rt-z]s|n['\u2019]t))\b", text[end:])
    return found is not None and found[1] not in COMMON


def word_before(text: str, start: int) -> str:
    """The word before `start`, in lower case. A punctuation mark is a word, and the text's start is a full stop."""
    found = re.search(r"(\w+|\S)\s*$", text[max(start - 30, 0) : start])
    return found[1].casefold() if found else "."


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
