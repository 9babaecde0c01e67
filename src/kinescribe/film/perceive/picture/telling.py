"""From the claims that hold to events. Several claims often say one thing, and only the most telling is kept."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from kinescribe.english.lexicon import PREPOSITIONS
from kinescribe.film.perceive.events import POSTURES, Event, Place, Thing
from kinescribe.film.perceive.picture.claims import Claim
from kinescribe.film.perceive.picture.clauses import SOMEONE
from kinescribe.film.perceive.subjects import Stretch

_DETAIL, _STILLNESS = 0.1, 0.2
"""How much confidence an object is worth, and how much more a claim needs to beat one in which something is done."""
_STILL = (*(verb for verb in POSTURES if verb not in ("walk", "run")), "hold")


class Found(NamedTuple):
    claim: Claim
    stretch: Stretch


def most_telling(found: list[Found]) -> list[Found]:
    """Of one stretch's claims: one of each sort for each person, and a thing only if it isn't part of a doing."""
    kept: list[Found] = []
    for one in sorted(found, key=lambda one: (one.claim.sort == "subject", -_worth(one.claim))):
        if not any(_repeats(one.claim, other.claim) for other in kept):
            kept.append(one)
    return kept


def is_seen_from_outside(place: Found, found: list[Found]) -> bool:
    """Whether the place is a thing, such as a ship, that the same stretch shows on the move."""
    return place.claim.sort == "place" and any(
        other.stretch is place.stretch
        and other.claim.verb
        and other.claim.subject.split()[-1:] == place.claim.rest.split()[-1:]
        for other in found
    )


def _worth(claim: Claim) -> float:
    return claim.confidence + _DETAIL * bool(claim.rest) - _STILLNESS * (claim.verb in _STILL)


def _repeats(claim: Claim, kept: Claim) -> bool:
    if claim.sort == "subject":
        return (
            kept.sort == "subject"
            or (kept.sort == "doing" and not claim.verb)
            or claim.subject.split()[-1] in kept.rest
        )
    is_alike = claim.sort == kept.sort or (claim.verb, claim.rest) == (kept.verb, kept.rest)
    return is_alike and (not claim.who or not kept.who or bool({*claim.who} & {*kept.who, kept.other}))


def events_of(claim: Claim, start: float, end: float) -> Iterator[Event]:
    event = Event(kind="state", start=start, end=end, verb=claim.verb, confidence=claim.confidence)
    first, _, others = claim.rest.partition(" ")
    if claim.sort == "place":
        yield replace(event, kind="place", place=Place(first, Thing.named(others)))
        return
    if claim.other is not None:
        event = replace(event, preposition=claim.rest.removesuffix(SOMEONE).strip(), other=claim.other)
    elif (claim.is_optional or claim.verb in POSTURES or claim.sort == "subject") and first in PREPOSITIONS and others:
        event = replace(event, place=Place(first, Thing.named(others)))
    elif claim.rest:
        event = replace(event, object=Thing.named(claim.rest))
    if claim.subject:
        yield replace(event, kind="scene", subject=Thing.named(claim.subject))
    yield from (replace(event, who=track) for track in claim.who)
