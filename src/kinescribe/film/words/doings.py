"""What a person is doing: captions of two views propose claims, and a claim stays only if both views confirm it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from kinescribe.film.words.captions import Phrase, agreed_things
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.nouns import EVERYWHERE, HUMANS, ONE_PERSON, WORN
from kinescribe.film.words.verbs import FROM_PARTICIPLE, NEED_AN_OBJECT, POSTURES, participle
from kinescribe.film.words.viewer import Views

_BODY_NEEDED = {"stand": 0.5, "walk": 1.5, "run": 2.0, "kneel": 2.5, "crouch": 2.0, "sit": 0.5, "lean": 1.0}
"""Head heights of body that must show. From a close-up, the model says "standing" of anyone."""
_NEAR = "be near "


def find_doings(views: Views, captions: list[list[Phrase]], body_shown: float, travels: bool) -> list[Claim]:
    """The claims that hold, the most telling first. A picture can't show walking, so `travels` decides that."""
    first, second = (
        [replace(phrase, verb="stand") if phrase.verb in ("walk", "run") and not travels else phrase for phrase in own]
        for own in map(_own_phrases, captions)
    )
    needed = {"smile": 1.9, "stand": 2.0, "sit": 2.0}
    for predicate, least in [*_proposals(first, second), *_proposals(second, first)]:
        needed[predicate] = min(least, needed.get(predicate, least))
    needed |= dict(_things_near(captions))
    odds = {predicate: np.inf for predicate in needed if body_shown >= _BODY_NEEDED.get(_verb(predicate), 0)}
    for view in (views[:1], views[1:]):  # the second is asked only what the first confirms
        found = _odds(view, list(odds), body_shown)
        odds = {one: min(odds[one], found[one]) for one in odds if found[one] >= needed[one]}
    claims = []
    for predicate, least in odds.items():
        verb = _verb(predicate)
        gist = {"lie": "be lying down", "lean": ""}.get(verb, verb) if verb in POSTURES else ""
        claims.append(Claim((predicate == verb and gist) or predicate, round(least, 2), gist, True))
    return sorted(
        claims, key=lambda claim: (claim.text.startswith(_NEAR), claim.text in POSTURES, not claim.gist, -claim.odds)
    )


def _odds(view: Views, predicates: list[str], body_shown: float) -> dict[str, float]:
    """The model may say yes to both standing and sitting, so each must also beat the other."""
    postural = [predicate for predicate in predicates if _verb(predicate) in ("stand", "walk", "sit")]
    asked = list(dict.fromkeys(predicates + ["stand", "sit"] * bool(postural)))
    odds = dict(zip(asked, view.odds(list(map(_question, asked)))[0].tolist(), strict=True)) if asked else {}
    upright = odds["stand"] - odds["sit"] if postural else 0
    sits, stands = upright <= -0.7, upright >= (0.9 if body_shown >= 1.5 else 1.7)
    return odds | {one: -np.inf for one in postural if not (sits if _verb(one) == "sit" else stands)}


def _verb(predicate: str) -> str:
    return predicate.split()[0]


def _own_phrases(phrases: list[Phrase]) -> list[Phrase]:
    """What a caption says its subject does, up to where it turns to other things. Of a group, nothing."""
    subject = next((index for index, phrase in enumerate(phrases) if phrase.noun in HUMANS), None)
    if subject is None or phrases[subject].noun not in ONE_PERSON:
        return []
    own: list[Phrase] = []
    for phrase in takewhile(lambda phrase: phrase.verb or phrase.noun not in HUMANS, phrases[subject + 1 :]):
        if not phrase.verb and phrase.link == "with" and (own or phrase.noun not in WORN):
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
            yield phrase.verb, 1.2 if alike and phrase.verb not in ("walk", "run") else 1.8
        if phrase.concrete and phrase.link != "with":
            twin = next((other for other in alike if other.noun == phrase.noun), None)
            predicate = " ".join(filter(None, [phrase.verb, phrase.link, phrase.named(twin)]))
            if phrase.verb in POSTURES:
                yield predicate, 1.6 if twin else 2.4
            elif twin:
                yield predicate, 2.0


def _things_near(captions: list[list[Phrase]]) -> Iterator[tuple[str, float]]:
    """The model says yes to most things, so these need high odds, and more if only one caption names them."""
    agreed = {thing.phrase.noun: thing.text for thing in agreed_things(*captions)}
    for phrase in (phrase for phrases in captions for phrase in phrases[:3]):
        if phrase.concrete and phrase.noun not in WORN | EVERYWHERE and phrase.verb != "wearing":
            yield _NEAR + agreed.get(phrase.noun, phrase.named()), 4.0 if phrase.noun in agreed else 4.5


def _question(predicate: str) -> str:
    if predicate.startswith(_NEAR):
        return f"Is there {predicate.removeprefix(_NEAR)} in this image?"
    verb, *rest = predicate.split()
    return f"Is the person {' '.join([participle(verb), *rest])}?"
