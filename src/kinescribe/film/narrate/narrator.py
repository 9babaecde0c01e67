"""The narrator, which turns events into cues: it says what is new, at a pace that can be spoken, between the lines."""

import math
from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from kinescribe.description import Cue, Description
from kinescribe.english.pronouns import PRONOUN_REACH, heard_before
from kinescribe.film.narrate.candidates import candidates_among
from kinescribe.film.narrate.labels import label_people
from kinescribe.film.narrate.sentences import Seen, add_cue, compose, with_movement
from kinescribe.film.narrate.wording import Predicate, predicate_of, shortened
from kinescribe.film.perceive.events import Event
from kinescribe.speech.scheduler import Scheduler, speaking_time

_MEMORY = {"title": 30.0, "place": 300.0, "scene": 40.0, "state": 40.0, "change": 8.0, "movement": -math.inf}
"""Seconds for which the same thing isn't said again."""
_LONGEST_OVERRUN = 1.5
"""Seconds by which a busy shot's sentences may run into the next shot."""
_ONE_AT_A_TIME = ("stand", "sit", "kneel", "crouch", "walk", "run")
"""Each of these ends the others: once somebody has stood up, sitting is news again."""

_Topic = tuple[Predicate, tuple[str, ...]]
"""What is said, in its short form, and the ids of the people of whom it is said."""


def narrate(description: Description, events: Sequence[Event], start: float, end: float) -> None:
    """Give a tracked film its cues from `start` to `end`, and its people their labels."""
    candidates = candidates_among(events, start, end, [track.person for track in description.tracks])
    mentioned = [person.id for person in description.people]
    # Labels need only tell apart the people who are mentioned, and a first telling shows who those are.
    for _ in range(2):
        label_people(description, events, mentioned)
        description.cues = Narrator(description).tell(candidates)
        mentioned = [mention.person or "" for cue in description.cues for mention in cue.mentions]


class Narrator:
    def __init__(self, description: Description) -> None:
        people = {person.id: person for person in description.people}
        self._seen = [Seen(people[track.person or ""], track.id) for track in description.tracks]
        self._gaps = Scheduler(description.dialogue, description.source.duration)
        self._busy_until = -math.inf
        """When the last sentence would end with no dialogue, so that dialogue never causes a sentence to be dropped."""
        self._said_at: dict[_Topic, float] = {}
        self._mentioned_at: dict[str, float] = {}
        self._before: list[Seen] = []
        self._just_said: set[str] = set()
        self._place: _Topic = Predicate(""), ()
        self._cues: list[Cue] = []

    def tell(self, candidates: Sequence[list[Event]]) -> list[Cue]:
        """Write the cues. From each list of candidates, the first that hasn't been said lately is used."""
        waiting = list(candidates)
        while waiting:
            groups = [waiting.pop(0)]
            event = self._first_new(groups[0])
            if event is None or (self._busy_until > event.end + 0.3 and not self._essential(event)):
                continue
            told = [event]
            if waiting and (theirs := self._first_new(waiting[0])) and self._shared(event, theirs):
                told.append(theirs)
                groups.append(waiting.pop(0))
            self._say(told)
            # What else a person does is said too, if there is time before anything else happens.
            for group in groups:
                rest = [replace(other, start=told[-1].start) for other in group if other.kind == "state"]
                if rest and (not waiting or waiting[0][0].start > self._busy_until + 1):
                    waiting.insert(0, rest)
        return self._cues

    def _first_new(self, group: list[Event]) -> Event | None:
        for event in group:
            people, last = self._people(event), self._said_at.get(self._topic(event), -math.inf)
            if event.kind == "scene" and _content(event) <= self._just_said:
                continue
            # A listener hears the talking. It is told only to say who a new voice is.
            if self._is_heard(event) and (not people or people[0] in self._mentioned_at):
                continue
            # A cast can give two heads in one frame the same name, and nobody turns to themself.
            if event.start - last > _MEMORY[event.kind] and len(set(people)) == len(people):
                return event
        return None

    def _is_heard(self, event: Event) -> bool:
        return event.verb == "talk" and not event.object and bool(self._gaps.dialogue_during(event.start, event.end))

    def _people(self, event: Event) -> tuple[str, ...]:
        return tuple(self._seen[track].person.id for track in (event.who, event.other) if track is not None)

    def _topic(self, event: Event) -> _Topic:
        return predicate_of(event if event.who is None else shortened(event)), self._people(event)

    def _essential(self, event: Event) -> bool:
        newcomer = event.who is not None and self._people(event)[0] not in self._mentioned_at
        return event.kind in ("title", "place", "movement") or (newcomer and event.end - event.start > 1.5)

    def _shared(self, event: Event, theirs: Event) -> bool:
        """Whether two people do the same thing at once, or do it to each other."""
        together = min(event.end, theirs.end) - theirs.start > 0.6 * (max(event.end, theirs.end) - event.start)
        if event.who is None or theirs.who is None or event.movement or not together:
            return False
        if (event.other, theirs.other) not in ((None, None), (theirs.who, event.who)):
            return False
        return self._people(event)[0] != self._people(theirs)[0] and predicate_of(event) == predicate_of(theirs)

    def _say(self, told: list[Event]) -> None:
        event, start, end = told[0], round(told[-1].start, 3), round(min(one.end for one in told), 3)
        if event.kind != "place" and event.place and event.place.thing.noun in self._just_said:
            event = shortened(event)
        subjects = [self._seen[one.who] for one in told if one.who is not None]
        other = None if event.other is None else self._seen[event.other]
        recent = bool(self._cues) and start - self._cues[-1].end <= PRONOUN_REACH
        sentence, said = compose(subjects, predicate_of(event), other, self._before, recent), event
        self._busy_until = min(max(self._busy_until, start) + speaking_time(sentence.text), end + _LONGEST_OVERRUN)
        heard = bool(self._cues and heard_before(self._cues[-1], start))
        for version in (event, shortened(event)):
            fitted = compose(subjects, predicate_of(version), other, self._before, heard)
            if spoken := self._gaps.take(fitted.text, (start, end)):
                sentence, said = fitted, version
                break
        add_cue(self._cues, start, end, sentence, min(event.confidence, 0.99), spoken)
        if event.movement:
            self._cues[-1] = with_movement(self._cues[-1], event.movement)
        self._before, self._just_said = subjects + ([other] if other and other not in subjects else []), _content(said)
        if event.kind == "place":  # a return to the place before is news again
            self._said_at.pop(self._place, None)
            self._place = self._topic(event)
        if event.verb in _ONE_AT_A_TIME:
            for posture, seen in product(_ONE_AT_A_TIME, subjects):
                self._said_at.pop((Predicate(posture), (seen.person.id,)), None)
        self._said_at |= {self._topic(one): one.end for one in told}
        self._mentioned_at |= {seen.person.id: end for seen in self._before}


def _content(event: Event) -> set[str]:
    """An event's verb, and the nouns and adjectives of its things."""
    things = [event.subject, event.object, event.place.thing if event.place else None]
    return {event.verb, *(word for thing in things if thing for word in (thing.noun, *thing.adjectives))} - {""}
