"""What a shot with nobody in it shows: the things that captions of its views agree on."""

from itertools import compress, pairwise

from msgspec.structs import replace

from kinescribe.film.perceive.events import Event, Place
from kinescribe.film.perceive.picture.captions import Phrase, agreed_things
from kinescribe.film.perceive.picture.vlm import Views, confidence_of
from kinescribe.film.perceive.picture.vocabulary import FROM_PARTICIPLE, HUMANS, WORN

_LEAST_ODDS = 2.0


def find_scenery(views: Views, captions: list[list[Phrase]]) -> list[Event]:
    """At most one event: the main thing, and up to two more."""
    first, second = map(_things, captions)
    # However sure the model then is of it, a thing that only one caption names is usually a guess.
    if not (agreed := agreed_things(first, second)[:3]):
        return []
    odds = views.odds([f"Is there {one.thing} in this image?" for one in agreed]).min(0)
    if not (held := odds >= _LEAST_ODDS).any():
        return []
    main, *rest = compress(agreed, held)
    scene = Event(kind="scene", subject=main.thing, confidence=confidence_of(odds[held].min()))
    if rest and (main.phrase, rest[0].phrase) in pairwise(first):
        thing, tie, twin = rest[0]
        verb = tie.verb if tie.verb == twin.verb and tie.verb in FROM_PARTICIPLE.values() else ""
        if verb or (tie.link and tie.link == twin.link):
            if tie.link in ("", "with", "of"):
                return [replace(scene, verb=verb, preposition=tie.link, object=thing)]
            return [replace(scene, verb=verb, place=Place(tie.link, thing))]
    return [replace(scene, beside=tuple(one.thing for one in rest if one.phrase.link != "in"))]


def _things(phrases: list[Phrase]) -> list[Phrase]:
    """The things that a caption names. If it claims a person whom the detector didn't find, most are guesses."""
    if any(phrase.noun in HUMANS for phrase in phrases[:1]):
        phrases = [phrase for phrase in phrases if phrase.verb == "hold"]
    elif any({"futuristic", "city"} <= set(phrase.words) for phrase in phrases):
        return []  # its guess at any dark, cluttered picture
    return [phrase for phrase in phrases if phrase.concrete and phrase.noun not in WORN]
