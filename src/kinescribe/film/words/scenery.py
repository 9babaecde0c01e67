"""A sentence for a shot with nobody in it, from the things that captions of its views agree on."""

from itertools import compress, pairwise

from kinescribe.film.words.captions import Phrase, Thing, agreed_things, is_plural
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.nouns import HUMANS, WORN
from kinescribe.film.words.verbs import FROM_PARTICIPLE, conjugated
from kinescribe.film.words.viewer import Views

_LEAST_AGREED, _LEAST_ALONE = 2.0, 4.3
"""The odds needed by a thing that both captions name, and by the subject of only one."""


def find_scenery(views: Views, captions: list[list[Phrase]]) -> list[Claim]:
    """At most one claim: the main thing, and up to two more."""
    first, second = map(_things, captions)
    agreed = agreed_things(first, second)[:3]
    nouns = {thing.phrase.noun for thing in agreed}
    lone = [
        Thing(phrase.named(), phrase, phrase)
        for phrase in (*first[:1], *second[:1])
        if phrase.noun not in nouns and phrase.link in ("", "of")
    ]
    if not lone + agreed:
        return []
    odds = views.odds([f"Is there {thing.text} in this image?" for thing in lone + agreed]).min(0)
    held = odds >= [_LEAST_ALONE] * len(lone) + [_LEAST_AGREED] * len(agreed)
    held[1 : len(lone)] &= ~held[:1]  # two captions' subjects are two names for one thing
    if not held.any():
        return []
    main, *rest = list(compress(lone + agreed, held))[:3]
    text = f"{main.text}, with {' and '.join(thing.text for thing in rest)}" if rest else main.text
    if rest and (main.phrase, rest[0].phrase) in pairwise(first):
        tie, twin = rest[0].phrase, rest[0].twin
        if tie.verb == twin.verb and tie.verb in FROM_PARTICIPLE.values():
            action = conjugated(f"{tie.verb} {tie.link}".strip(), is_plural(main.phrase.noun))
            text = f"{main.text} {action} {rest[0].text}"
        elif tie.link and tie.link == twin.link:
            text = f"{main.text} {tie.link} {rest[0].text}"
    return [Claim(text, round(float(odds[held].min()), 2), main.phrase.named())]


def _things(phrases: list[Phrase]) -> list[Phrase]:
    """Where the model sees a person whom the detector doesn't, it is guessing, and makes up a place to suit."""
    if any(phrase.noun in HUMANS for phrase in phrases[:1]):
        phrases = [phrase for phrase in phrases if phrase.verb == "hold"]
    elif any({"futuristic", "city"} <= set(phrase.words) for phrase in phrases[:1]):
        return []  # its guess at any dark, cluttered picture
    return [phrase for phrase in phrases if phrase.concrete and phrase.noun not in WORN]
