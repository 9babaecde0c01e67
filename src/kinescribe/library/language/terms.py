"""A query as terms to look for in names and tags, and the actions that a word is near to in meaning."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from kinescribe.english.action_words import PARTICLES
from kinescribe.english.names import OPPOSITES, key_of, words_in
from kinescribe.english.vectors import likeness, vectors_of
from kinescribe.library.language.query import phrases_in, words_of_query
from kinescribe.library.language.vocabulary import ACTION_PHRASES, DIRECTED_GAITS, DIRECTIONS, FILLER, LINKS, PROPS
from kinescribe.motion.actions import broader_than, kinds_of
from kinescribe.motion.kinematics.joints import Array

_SAME_ACTION, _A_KIND_OF_IT, _ITS_FAMILY, _A_SYNONYM = 0.92, 0.85, 0.5, 0.85
_NEAR_ENOUGH = 0.45
_MINOR = 0.35
"""The weight of a word such as "floor" or "off", which a name seldom has."""


@dataclass
class Term:
    said: str
    keys: list[str]
    actions: dict[str, float] = field(default_factory=dict)
    """How well each action answers it."""
    weight: float = 1.0
    is_unwanted: bool = False
    others: list["Term"] = field(default_factory=list)
    """What will do as well, after an "or"."""

    @property
    def opposite(self) -> str | None:
        return OPPOSITES.get(self.keys[0]) if len(self.keys) == 1 else None

    def fits(self, words: list[str], vectors: Array) -> dict[str, float]:
        """How well each of the words answers a term by itself. `vectors` are theirs."""
        found = {f"@{action}": fit for action, fit in self.actions.items()}
        if len(self.keys) == 1 and not self.opposite:
            alike = _A_SYNONYM * likeness(self.keys[0], vectors)
            for row in np.flatnonzero(alike > 0.15):
                # "Walk" is near "run" in any text, but the list of actions knows better.
                known = _action_words().get(words[row])
                if not (known and self.keys[0] in _action_words() and self.actions.keys().isdisjoint(known)):
                    found[words[row]] = float(alike[row])
        return found | (dict.fromkeys(self.keys, 1.0) if len(self.keys) == 1 else {})


def terms_of(query: str) -> list[Term]:
    words = words_of_query(query)
    phrases = {places[0]: (actions, places) for actions, places in phrases_in(words)}
    inner = {place for _, places in phrases.values() for place in places[1:]}
    terms, link, is_unwanted = list[Term](), "", False
    for at, word in enumerate(words):
        if word in LINKS:
            link = LINKS[word]
            is_unwanted = link == "not" or (is_unwanted and link in ("or", "and"))
        elif at not in inner and (at in phrases or word not in FILLER - PROPS):
            term = _of_phrase(words, *phrases[at]) if at in phrases else _of_word(word)
            term.is_unwanted = is_unwanted
            (terms[-1].others if link == "or" and terms and not is_unwanted else terms).append(term)
            link = ""
    return terms


def as_a_name(query: str) -> Term | None:
    """One word such as `Melee_1H_Chop` or `No`, if a sentence would read a number, a denial or nothing in it."""
    words = words_in(query)
    is_misread = set(words) <= FILLER or any(word.isdecimal() or word in LINKS for word in words)
    return Term(query, list(map(key_of, words))) if words and len(query.split()) == 1 and is_misread else None


def _of_phrase(words: list[str], actions: tuple[str, ...], places: list[int]) -> Term:
    own = [words[place] for place in places]
    # Any gait may strafe, so a walk is no more than a hint of one.
    fit = _ITS_FAMILY if any(key_of(gait) == key_of(own[0]) for gait in DIRECTED_GAITS) else _SAME_ACTION
    return Term(" ".join(own), list(map(key_of, own)), _with_relatives(dict.fromkeys(actions, fit)))


def _of_word(word: str) -> Term:
    if len(way := DIRECTIONS.get(word, ())) == 1 and way[0] in OPPOSITES:
        return Term(word, [*way], weight=0.7)
    if word in OPPOSITES or word in PROPS or word in (*PARTICLES, "off", "out", "over", "like") or len(word) == 1:
        return Term(word, [key_of(word)], weight=0.7 if word in OPPOSITES else _MINOR)
    return Term(word, [key_of(word)], _with_relatives(actions_near(word)))


def _with_relatives(actions: dict[str, float]) -> dict[str, float]:
    families = {name: fit * _ITS_FAMILY for action, fit in actions.items() for name in broader_than(action)[:1]}
    return (
        families | {kind: fit * _A_KIND_OF_IT for action, fit in actions.items() for kind in kinds_of(action)} | actions
    )


def actions_near(word: str) -> dict[str, float]:
    """The actions whose words are nearest in meaning, if any are near, with how near."""
    known = _action_words()
    alike = _A_SYNONYM * likeness(key_of(word), _action_vectors())
    rows = np.flatnonzero(alike >= max(alike.max() - 0.08, _NEAR_ENOUGH))
    return {action: float(alike[row]) for row in rows[np.argsort(alike[rows])] for action in list(known.values())[row]}


@cache
def _action_words() -> dict[str, tuple[str, ...]]:
    return {key_of(word): next(phrases_in([word]))[0] for word in ACTION_PHRASES if " " not in word and word != "move"}


@cache
def _action_vectors() -> Array:
    return vectors_of(list(_action_words()))
