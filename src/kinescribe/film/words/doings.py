"""What a person is doing: captions of two views propose claims, and a claim stays only if both views confirm it."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
from msgspec import Struct

from kinescribe.film.words.captions import HUMANS, Phrase, phrases_of
from kinescribe.film.words.verbs import FROM_PARTICIPLE, NEED_AN_OBJECT, POSTURES, participle
from kinescribe.film.words.viewer import Views

CAPTION_REQUEST = "Describe this image in one short sentence."
CAPTION_TOKENS = 26

_ONE_PERSON = frozenset(["man", "woman", "person", "boy", "girl", "child", "lady", "baby"])
_BODY_NEEDED = {"stand": 1.8, "walk": 3.0, "run": 3.0, "kneel": 2.5, "crouch": 2.0, "sit": 0.8, "lean": 1.0}
"""Head heights of body that must show. From a close-up, the model says "standing" of anyone."""


class Claim(Struct, frozen=True):
    text: str
    """For a person, a predicate with its verb in base form; for a scene, a sentence."""
    odds: float


def find_doings(views: Views, body_shown: float) -> list[Claim]:
    """The claims that hold, the most telling first."""
    first, second = (_own_phrases(caption) for caption in views.answers(CAPTION_REQUEST, CAPTION_TOKENS))
    needed = {"smile": 2.0}
    for predicate, odds in [*_proposals(first, second), *_proposals(second, first)]:
        if body_shown >= _BODY_NEEDED.get(predicate.split()[0], 0):
            needed[predicate] = min(odds, needed.get(predicate, np.inf))
    asked = list(dict.fromkeys([*needed, "stand", "sit"]))
    odds = dict(zip(asked, views.odds([_question(predicate) for predicate in asked]).T, strict=True))
    upright = odds["stand"] - odds["sit"]
    contradicted = {"stand": upright.min() < 0.7, "walk": upright.min() < 0.7, "sit": upright.max() > -0.7}
    claims = [
        Claim("lie down" if predicate == "lie" else predicate, round(float(odds[predicate].min()), 2))
        for predicate, least in needed.items()
        if odds[predicate].min() >= least and not contradicted.get(predicate.split()[0])
    ]
    return sorted(claims, key=lambda claim: (claim.text in POSTURES, " " not in claim.text, -claim.odds))


def _own_phrases(caption: str) -> list[Phrase]:
    """What the caption says its subject does, up to where it turns to other things. Of a group, nothing."""
    phrases = phrases_of(caption)
    subject = next((index for index, phrase in enumerate(phrases) if phrase.noun in HUMANS), None)
    if subject is None or phrases[subject].noun not in _ONE_PERSON:
        return []
    own: list[Phrase] = []
    for phrase in takewhile(lambda phrase: phrase.verb or phrase.noun not in HUMANS, phrases[subject + 1 :]):
        if own and not phrase.verb and phrase.link == "with":
            break
        if phrase.verb in FROM_PARTICIPLE.values():
            own.append(phrase)
        if phrase.noun in HUMANS:
            break
    return own


def _proposals(phrases: list[Phrase], others: list[Phrase]) -> Iterator[tuple[str, float]]:
    """Each predicate, with the odds that it needs. Held objects are what the model invents most."""
    for phrase in phrases:
        alike = [other for other in others if other.verb == phrase.verb]
        if phrase.verb not in NEED_AN_OBJECT and phrase.verb != "lean":
            yield phrase.verb, 1.2 if alike else 1.8
        if phrase.concrete and phrase.link != "with":
            twin = next((other for other in alike if other.noun == phrase.noun), None)
            thing = phrase.agreed_with(twin or Phrase("", "", "", ()))
            predicate = " ".join(filter(None, [phrase.verb, phrase.link, thing]))
            if phrase.verb in POSTURES:
                yield predicate, 1.3 if twin else 2.4
            elif twin:
                yield predicate, 2.0


def _question(predicate: str) -> str:
    verb, *rest = predicate.split()
    return f"Is the person {' '.join([participle(verb), *rest])}?"
