"""What a person wears or has, as far as two views agree. A gender or an age is never asked for."""

import re

from kinescribe.film.perceive.events import DOUBTFUL, Event, Thing
from kinescribe.film.perceive.picture.captions import Phrase
from kinescribe.film.perceive.picture.vlm import Views
from kinescribe.film.perceive.picture.vocabulary import COLOURS, GARMENTS, HUMANS, ONE_PERSON, SAME_THING

_BALD, _HAT, _GLASSES = Thing("head", ("bald",), "the"), Thing("hat", (), "the"), Thing("glasses")
_TRAITS = {
    _BALD: "Is the person bald?",
    _HAT: "Is the person wearing a hat?",
    _GLASSES: "Is the person wearing glasses?",
}
_SURE_ODDS, _LEAST_ODDS = 2.3, 1.5
_SURE = 0.9
_HAIR = {"black": "dark", "brown": "brown", "blonde": "fair", "red": "red"}
_HUES = COLOURS - {"black", "white", "grey"}
_OTHER_SUITS = re.compile(r"(futuristic|space|protective|hazmat|armou?red|diving|wet|bathing) suit", re.IGNORECASE)
"""Garments that must not be called "the suit"."""
_BRIEFLY = "\nGive a very brief answer."


def find_appearance(views: Views, body_shown: float) -> list[Event]:
    """Ask about clothes, hair, a hat and glasses. The most distinctive answer comes first."""
    odds = dict(zip(_TRAITS, views.odds(list(_TRAITS.values())).min(0), strict=True))
    found = [_mark(trait, odds[trait] >= _SURE_ODDS) for trait in _TRAITS if odds[trait] > _LEAST_ODDS]
    if max(odds[_BALD], odds[_HAT]) <= _LEAST_ODDS:
        answers = views.answers(f"What color is the person's hair?{_BRIEFLY}", 3)
        first, second = ({_HAIR[word] for word in _words_of(answer) if word in _HAIR} for answer in answers)
        agreed = {"dark"} if len(first) == len(second) == 1 and first | second == {"dark", "brown"} else first & second
        found += [_mark(Thing("hair", (colour,)), colour in agreed) for colour in sorted(first | second)]
    if body_shown < 0.4:
        return found
    return _agreed_clothes(views.answers(f"What is the person wearing?{_BRIEFLY}", 8)) + found


def captioned_clothes(captions: list[list[Phrase]]) -> list[Event]:
    """What two captions, unasked, say that their subject wears."""
    worn = []
    for phrases in captions:
        subject = next((index for index, phrase in enumerate(phrases) if phrase.noun in HUMANS), None)
        own = [] if subject is None or phrases[subject].noun not in ONE_PERSON else phrases[subject + 1 : subject + 2]
        worn.append(" ".join(word for phrase in own if phrase.noun in GARMENTS for word in phrase.words))
    return _agreed_clothes(worn)


def doubting_hues(marks: list[Event]) -> list[Event]:
    """Mark every colour as doubtful. The model reports colours even in black-and-white films."""
    return [_mark(one.object, False) if one.object and _HUES & {*one.object.adjectives} else one for one in marks]


def _mark(thing: Thing, sure: bool) -> Event:
    verb = "have" if thing.noun in ("hair", "head", "glasses") else "wear"
    return Event(kind="appearance", verb=verb, object=thing, confidence=_SURE if sure else DOUBTFUL)


def _agreed_clothes(answers: list[str]) -> list[Event]:
    """The clothes in two answers. Only the most exact thing that both say is marked as sure."""
    first, second = map(_clothes, answers)
    agreed = next((thing for thing in first if thing in second), None)
    return [_mark(thing, thing == agreed) for thing in dict.fromkeys(first + second)]


def _words_of(answer: str) -> list[str]:
    return [SAME_THING.get(word, word) for word in re.findall(r"[a-z]+", answer.lower())]


def _clothes(answer: str) -> list[Thing]:
    """What an answer says is worn, from the most exact reading to the least."""
    said = _words_of(_OTHER_SUITS.sub("", answer))
    garment = next((word for word in said if word in GARMENTS), None)
    own = [word for word in (said[: said.index(garment)] if garment else said) if word in COLOURS]
    colours = tuple(sorted({word for word in said if word in COLOURS}))
    things = [Thing(garment, (own[0],), "the")] if garment and len(own) == 1 else []
    things += [Thing("clothes", colours)] if len(colours) == 2 else []
    things += [Thing("clothes", (colour,)) for colour in own[:1]]
    return things + ([Thing(garment, (), "the")] if garment and garment not in ("shirt", "top", "jacket") else [])
