"""A sentence for a shot with nobody in it, from the things that captions of its views agree on."""

from kinescribe.film.words.captions import Phrase, is_plural, phrases_of
from kinescribe.film.words.doings import CAPTION_REQUEST, CAPTION_TOKENS, Claim
from kinescribe.film.words.verbs import FROM_PARTICIPLE, conjugated
from kinescribe.film.words.viewer import Views

_LEAST_ODDS = 2.0


def find_scenery(views: Views) -> list[Claim]:
    """At most one claim: the main thing, and one more that the caption ties to it."""
    first, second = (phrases_of(caption) for caption in views.answers(CAPTION_REQUEST, CAPTION_TOKENS))
    twins = {phrase.noun: phrase for phrase in reversed(second)}
    agreed = [index for index, phrase in enumerate(first) if phrase.concrete and phrase.noun in twins][:2]
    if not agreed:
        return []
    things = [first[index].agreed_with(twins[first[index].noun]) for index in agreed]
    odds = views.odds([f"Is there {thing} in this image?" for thing in things]).min(0)
    if odds[0] < _LEAST_ODDS:
        return []
    words = [things[0]]
    if agreed[1:] == [agreed[0] + 1] and odds[1] >= _LEAST_ODDS:
        tie = _tie(first[agreed[1]], twins[first[agreed[1]].noun], is_plural(first[agreed[0]].noun))
        words += [tie, things[1]] if tie else []
    return [Claim(" ".join(words), round(float(odds[0]), 2))]


def _tie(phrase: Phrase, twin: Phrase, plural: bool) -> str:
    if phrase.verb == twin.verb and phrase.verb in FROM_PARTICIPLE.values():
        return conjugated(f"{phrase.verb} {phrase.link}".strip(), plural)
    return phrase.link if phrase.link == twin.link else ""
