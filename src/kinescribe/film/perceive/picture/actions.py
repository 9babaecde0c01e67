"""What a person is doing: captions of two views propose claims, and a claim stays only if both views confirm it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from kinescribe.english.inflection import participle
from kinescribe.film.perceive.events import POSTURES, Event, Place, Thing
from kinescribe.film.perceive.picture.captions import Phrase, agreed_things
from kinescribe.film.perceive.picture.vlm import Views, confidence_of
from kinescribe.film.perceive.picture.vocabulary import (
    EVERYWHERE,
    FROM_PARTICIPLE,
    HUMANS,
    NEED_AN_OBJECT,
    ONE_PERSON,
    WORN,
)

_BODY_NEEDED = {"stand": 0.5, "walk": 1.5, "run": 2.0, "kneel": 2.5, "crouch": 2.0, "sit": 0.5, "lean": 1.0}
"""Head heights of body that must show. From a close-up, the model says "standing" of anyone."""


class _Claim(NamedTuple):
    verb: str
    preposition: str = ""
    thing: Thing | None = None

    def question(self) -> str:
        if self.verb == "be":
            return f"Is there {self.thing} in this image?"
        return f"Is the person {' '.join(map(str, filter(None, [participle(self.verb), *self[1:]])))}?"

    def event(self, odds: float) -> Event:
        verb, preposition, thing = self
        if thing and preposition and verb in (*POSTURES, "be"):
            return Event(kind="state", verb=verb, place=Place(preposition, thing), confidence=confidence_of(odds))
        return Event(kind="state", verb=verb, preposition=preposition, object=thing, confidence=confidence_of(odds))


_STAND, _SIT = _Claim("stand"), _Claim("sit")


def find_actions(views: Views, captions: list[list[Phrase]], body_shown: float, travels: bool) -> list[Event]:
    """The actions that both views confirm. A still picture can't show walking, so `travels` decides that."""
    first, second = (
        [replace(phrase, verb="stand") if phrase.verb in ("walk", "run") and not travels else phrase for phrase in own]
        for own in map(_own_phrases, captions)
    )
    needed = {_Claim("smile"): 1.9, _STAND: 2.0, _SIT: 2.0}
    for claim, least in [*_proposals(first, second), *_proposals(second, first)]:
        needed[claim] = min(least, needed.get(claim, least))
    needed |= dict(_things_near(captions))
    odds = {claim: np.inf for claim in needed if body_shown >= _BODY_NEEDED.get(claim.verb, 0)}
    for view in (views[:1], views[1:]):  # the second is asked only what the first confirms
        found = _odds(view, list(odds), body_shown)
        odds = {one: min(odds[one], found[one]) for one in odds if found[one] >= needed[one]}
    return [claim.event(least) for claim, least in odds.items()]


def _odds(view: Views, claims: list[_Claim], body_shown: float) -> dict[_Claim, float]:
    """The model's log odds for each claim. It may confirm both standing and sitting, so each must beat the other."""
    postural = [claim for claim in claims if claim.verb in ("stand", "walk", "sit")]
    asked = list(dict.fromkeys(claims + [_STAND, _SIT] * bool(postural)))
    odds = dict(zip(asked, view.odds([one.question() for one in asked])[0].tolist(), strict=True)) if asked else {}
    upright = odds[_STAND] - odds[_SIT] if postural else 0
    sits, stands = upright <= -0.7, upright >= (0.9 if body_shown >= 1.5 else 1.7)
    return odds | {one: -np.inf for one in postural if not (sits if one.verb == "sit" else stands)}


def _own_phrases(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases that say what a caption's subject does. A caption about a group gives none."""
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


def _proposals(phrases: list[Phrase], others: list[Phrase]) -> Iterator[tuple[_Claim, float]]:
    """Each claim, with the log odds that it needs. Held objects are what the model invents most."""
    for phrase in phrases:
        alike = [other for other in others if other.verb == phrase.verb]
        if phrase.verb not in NEED_AN_OBJECT and phrase.verb != "lean":
            yield _Claim(phrase.verb), 1.2 if alike and phrase.verb not in ("walk", "run") else 1.8
        if phrase.concrete and phrase.link != "with":
            twin = next((other for other in alike if other.noun == phrase.noun), None)
            claim = _Claim(phrase.verb, phrase.link, phrase.thing(twin))
            if phrase.verb in POSTURES:
                yield claim, 1.6 if twin else 2.4
            elif twin:
                yield claim, 2.0


def _things_near(captions: list[list[Phrase]]) -> Iterator[tuple[_Claim, float]]:
    """Claims that a thing is near, with the log odds that they need. These are high, since the model confirms most."""
    agreed = {one.thing.noun: one.thing for one in agreed_things(*captions)}
    for phrase in (phrase for phrases in captions for phrase in phrases[:3]):
        if phrase.concrete and phrase.noun not in WORN | EVERYWHERE and phrase.verb != "wearing":
            thing = agreed.get(phrase.noun) or phrase.thing()
            yield _Claim("be", "near", thing), 4.0 if phrase.noun in agreed else 4.5
