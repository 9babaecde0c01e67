"""Grouping the perceivers' events into candidates for sentences, in order of time and then of interest."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from kinescribe.film.perceive.events import POSTURES, Event

_ORDER = ("title", "scene", "movement", "state", "change")
"""The order of events that start together."""


def candidates_among(
    events: Sequence[Event], start: float, end: float, person_of: Sequence[object]
) -> list[list[Event]]:
    """The candidates between `start` and `end`. Each is one event, or one person's states at one time, best first."""
    events = _without_outranked(events, person_of)
    # A camera that circles somebody seated slides them across a still background.
    seated = {event.who for event in events if event.verb == "sit"}
    seated -= {event.who for event in events if (event.verb, event.direction) == ("move", "up")}
    groups = defaultdict[object, list[Event]](list)
    for number, event in enumerate(events):
        slides = event.who in seated and event.verb in ("move", "enter", "leave", "approach") and event.kind == "change"
        if event.kind in _ORDER and event.start < end and event.end > start and not slides:
            key = (event.who, event.start, event.end) if event.kind == "state" else number
            groups[key].append(replace(event, start=max(event.start, start), end=min(event.end, end)))
    ranked = [sorted(group, key=lambda event: (_rank(event), -event.confidence)) for group in groups.values()]
    return sorted(ranked, key=lambda group: (group[0].start, _ORDER.index(group[0].kind)))


def _without_outranked(events: Sequence[Event], person_of: Sequence[object]) -> list[Event]:
    """While a person's pose shows an action, their posture and what their head does are parts of it, or are wrong."""
    movements = defaultdict[object, list[Event]](list)
    for event in events:
        for track in (event.who, event.other):
            if event.movement and track is not None:
                movements[person_of[track]].append(event)

    def is_outranked(event: Event) -> bool:
        if event.who is None or event.kind not in ("state", "change"):
            return False
        during = [one for one in movements[person_of[event.who]] if one.start < event.end and event.start < one.end]
        if any(one.movement and one.movement.is_whole_body for one in during):
            return event.kind == "change" or event.verb in POSTURES or not is_action(event)
        return bool(during) and event.kind == "state" and not is_action(event)

    return [event for event in events if not is_outranked(event)]


def is_mere_presence(event: Event) -> bool:
    """Whether it says only that somebody is there, which is told only if they haven't been mentioned lately."""
    return event.verb in ("appear", "be")


def is_action(event: Event) -> bool:
    """Whether a state is worth a sentence even when another of the person's has just been told."""
    return event.kind == "state" and event.verb != "face" and not is_mere_presence(event)


def _rank(event: Event) -> int:
    """Lower is more informative: a posture with its place, an action, a posture, a place, a facing, and presence."""
    if event.verb in POSTURES and event.verb != "lean":
        return 0 if event.place or event.object or event.verb == "lie" else 2
    return {"be": 3, "face": 4, "appear": 5}.get(event.verb, 1)
