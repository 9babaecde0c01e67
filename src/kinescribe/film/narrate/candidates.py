"""Grouping the perceivers' events into candidates for sentences, in order of time and then of interest."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from kinescribe.film.perceive.events import POSTURES, Event

_ORDER = ("title", "place", "scene", "movement", "state", "change")
"""The order of events that start together."""
_OF_THE_FACE = ("talk", "sing", "shout", "smile", "cry", "grimace")


def candidates_among(
    events: Sequence[Event], start: float, end: float, person_of: Sequence[object]
) -> list[list[Event]]:
    """The candidates between `start` and `end`. Each is one event, or one person's states at one time, best first."""
    events = _without_outranked(events, person_of)
    # A camera that circles somebody seated slides them across a still background.
    seated = {event.who for event in events if event.verb == "sit"}
    seated -= {event.who for event in events if event.movement and event.movement.is_whole_body}
    groups = defaultdict[object, list[Event]](list)
    for number, event in enumerate(events):
        slides = event.who in seated and event.verb in ("enter", "leave", "approach") and event.kind == "change"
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
            return event.kind == "change" or not _adds_to_a_movement(event, during)
        return any(one.movement and one.movement.action.split()[0] == event.verb for one in during)

    return [event for event in events if not is_outranked(event)]


def _adds_to_a_movement(event: Event, movements: Sequence[Event]) -> bool:
    """Whether a state tells what no pose can, such as a thing that is held, and no other name for the same movement."""
    named = {one.movement.action.split()[0] for one in movements if one.movement}
    is_of_body = event.verb in (*POSTURES, *named) or (event.object is None and event.verb not in _OF_THE_FACE)
    return not is_of_body and event.verb != "do"


def _rank(event: Event) -> int:
    """Lower is more informative: an action, then speech or an expression, and then a posture."""
    return 2 if event.verb in POSTURES and event.verb not in ("walk", "run") else int(event.verb in _OF_THE_FACE)
