"""A sentence for a shot with nobody in it, from the things that captions of its views agree on."""

from itertools import compress, pairwise

from kinescribe.film.words.captions import Phrase, agreed_things, is_plural
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.nouns import HUMANS, WORN
from kinescribe.film.words.verbs import FROM_PARTICIPLE, conjugated
from kinescribe.film.words.viewer import Views

_LEAST_ODDS = 2.0


def find_scenery(views: Views, captions: list[list[Phrase]]) -> list[Claim]:
    """At most one claim: the main thing, and up to two more."""
    first, second = map(_things, captions)
    # However sure the model then is of it, a thing that only one caption names is usually a guess.
    if not (agreed := agreed_things(first, second)[:3]):
        return []
    odds = views.odds([f"Is there {thing.text} in this image?" for thing in agreed]).min(0)
    if not (held := odds >= _LEAST_ODDS).any():
        return []
    main, *rest = compress(agreed, held)
    beside = [thing.text for thing in rest if thing.phrase.link != "in"]
    text = f"{main.text}, with {' and '.join(beside)}" if beside else main.text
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
    elif any({"futuristic", "city"} <= set(phrase.words) for phrase in phrases):
        return []  # its guess at any dark, cluttered picture
    return [phrase for phrase in phrases if phrase.concrete and phrase.noun not in WORN]
