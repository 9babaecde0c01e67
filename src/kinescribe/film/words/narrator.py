"""Putting moments into sentences, in order, as a describer would: say what is new, and fit it between the lines."""

import math
from collections.abc import Sequence

from kinescribe.description import Cue, Mention, Person, Track, Word
from kinescribe.film.gaps import Gaps, Span
from kinescribe.film.words.doings import Claim
from kinescribe.film.words.moments import OTHER, Moment
from kinescribe.film.words.verbs import conjugated

_MEMORY = {"title": 30.0, "scene": 40.0, "state": 40.0, "change": 8.0}
"""Seconds for which the same thing isn't said again."""
_PRONOUN_REACH = 12.0
_OBJECTS = {"he": "him", "she": "her", "they": "them"}
_ORDER = ("title", "scene", "state", "change")


class Narrator:
    def __init__(self, tracks: Sequence[Track], people: Sequence[Person], gaps: Gaps) -> None:
        by_id = {person.id: person for person in people}
        self._tracks, self._gaps = tracks, gaps
        self._person_of = [by_id[track.person or ""] for track in tracks]
        self._by_id = by_id
        self._said_at: dict[tuple[str, str], float] = {}
        self._mentioned_at: dict[str, float] = {}
        self._cues: list[Cue] = []

    def narrate(self, moments: Sequence[Moment]) -> list[Cue]:
        waiting = sorted(moments, key=lambda moment: (moment.start, _ORDER.index(moment.kind)))
        while waiting:
            moment = waiting.pop(0)
            claim = self._news(moment)
            seen = moment.start, moment.end
            if claim is None or (self._gaps.busy_through(seen) and not self._essential(moment)):
                continue
            told = [moment]
            if waiting and self._shares(waiting[0], moment, claim):
                told.append(waiting.pop(0))
            self._say(told, claim, (told[-1].start, min(moment.end for moment in told)))
        return self._cues

    def _news(self, moment: Moment) -> Claim | None:
        for claim in moment.claims:
            since = moment.start - self._said_at.get(self._topic(moment, claim), -math.inf)
            if claim.text.startswith("be ") and moment.track is not None:  # being there is news only after an absence
                since = moment.start - self._mentioned_at.get(self._person_of[moment.track].id, -math.inf)
            if since > _MEMORY[moment.kind]:
                return claim
        return None

    def _topic(self, moment: Moment, claim: Claim) -> tuple[str, str]:
        """Claims with one topic repeat each other: "sits" says nothing after "sits on a couch"."""
        if moment.track is None:
            return moment.kind, claim.text
        verb = claim.text.split()[0]
        return self._person_of[moment.track].id, verb if verb in ("stand", "sit", "lie", "walk") else claim.text

    def _essential(self, moment: Moment) -> bool:
        newcomer = moment.track is not None and self._person_of[moment.track].id not in self._mentioned_at
        return moment.kind == "title" or (newcomer and moment.kind == "state" and moment.end - moment.start > 1.5)

    def _shares(self, other: Moment, moment: Moment, claim: Claim) -> bool:
        if other.track is None or moment.track is None or OTHER in claim.text or other.kind != moment.kind:
            return False
        theirs = self._news(other)
        two_people = self._person_of[other.track] is not self._person_of[moment.track]
        together = other.start < min(moment.start + 1, moment.end)
        return two_people and together and theirs is not None and theirs.text == claim.text

    def _say(self, told: list[Moment], claim: Claim, seen: Span) -> None:
        text, mentions = self._sentence(told, claim, pronouns=True)
        if self._cues and not self._cues[-1].spoken and self._gaps.find(text, seen):
            # The listener won't have heard the sentence that a pronoun would lean on.
            text, mentions = self._sentence(told, claim, pronouns=False)
        spoken = self._gaps.find(text, seen)
        if spoken:
            self._gaps.take(spoken)
        start, end = round(seen[0], 3), round(seen[1], 3)
        words = [Word(word, start, end) for word in text.removesuffix(".").split()]
        confidence = round(min(1 / (1 + math.exp(-claim.odds)), 0.99), 2)
        number = len(self._cues) + 1
        self._cues.append(
            Cue(f"c{number}", start, end, text, None, confidence, words=words, mentions=mentions, spoken=spoken)
        )
        for moment in told:
            self._said_at[self._topic(moment, claim)] = moment.end
        self._mentioned_at |= {mention.person: end for mention in mentions if mention.person}

    def _sentence(self, told: list[Moment], claim: Claim, pronouns: bool) -> tuple[str, list[Mention]]:
        moment = told[0]
        if moment.track is None:
            return _capital(claim.text) + ("" if moment.kind == "title" else "."), []
        text, mentions = "", []
        involved = [
            track
            for track in (*(moment.track for moment in told), moment.other if OTHER in claim.text else None)
            if track is not None
        ]

        def mention(track: int, subject: bool) -> str | None:
            nonlocal text
            person = self._person_of[track]
            pronoun = self._pronoun(person, involved, moment.start) if pronouns and len(told) == 1 else None
            words = (pronoun if subject else _OBJECTS[pronoun]) if pronoun else person.name or person.label
            words = words if text or (person.name and not pronoun and not words.startswith("the ")) else _capital(words)
            form = "pronoun" if pronoun else "name" if person.name else "label"
            before = (earlier.track for earlier in self._last_mentions() if earlier.person == person.id)
            span = len(text), len(text) + len(words)
            mentions.append(Mention(span, person.id, form, self._tracks[track].id, next(before, None)))  # type: ignore[arg-type]
            text += words
            return pronoun

        plural = mention(moment.track, subject=True) == "they"
        if len(told) > 1:
            text += " and "
            mention(involved[1], subject=True)
        text += " " + conjugated(claim.text, plural or len(told) > 1).removesuffix(OTHER)
        if OTHER in claim.text:
            mention(involved[-1], subject=False)
        return text + ".", mentions

    def _pronoun(self, person: Person, involved: list[int], time: float) -> str | None:
        """Only when the sentence before mentions this person, and nobody else there or here could be meant."""
        before = [self._by_id[mention.person or ""] for mention in self._last_mentions()]
        if person not in before or time - self._cues[-1].end > _PRONOUN_REACH:
            return None
        others = [other for other in (*before, *(self._person_of[track] for track in involved)) if other is not person]
        if person.pronoun == "they" and others:
            return None
        return None if any(other.pronoun in (None, person.pronoun) for other in others) else person.pronoun

    def _last_mentions(self) -> list[Mention]:
        return self._cues[-1].mentions if self._cues else []


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
