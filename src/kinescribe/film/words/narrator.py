"""Telling moments in order, as a describer would: say what is new, at a pace that can be spoken, between the lines."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from kinescribe.description import Cue, Description
from kinescribe.film.gaps import Gaps, Span, speaking_time
from kinescribe.film.words.claims import OTHER, Claim
from kinescribe.film.words.moments import Moment
from kinescribe.film.words.sentences import PRONOUN_REACH, Seen, Sentence, compose, words_of
from kinescribe.film.words.verbs import POSTURES

_MEMORY = {"title": 30.0, "scene": 40.0, "state": 40.0, "change": 8.0}
"""Seconds for which the same thing isn't said again; also the order of things that start together."""
_LONGEST_OVERRUN = 1.5
"""A crowded shot may take this much from the next."""

RefersBack = Callable[[int, float, float, tuple[int, ...]], bool]
"""Whether a track, from a start to an end, may be a pronoun after a sentence that mentions these tracks."""


class Narrator:
    def __init__(self, description: Description, refers_back: RefersBack = lambda *_: True) -> None:
        self._refers_back = refers_back
        self._numbers = {track.id: number for number, track in enumerate(description.tracks)}
        people = {person.id: person for person in description.people}
        self._seen = [Seen(people[track.person or ""], track.id) for track in description.tracks]
        self._gaps = Gaps(description.dialogue, description.source.duration)
        self._busy_until = -math.inf
        """As if there were no dialogue, so that dialogue never makes a sentence be dropped."""
        self._said_at: dict[tuple[str, ...], float] = {}
        self._mentioned_at: dict[str, float] = {}
        self._before: list[Seen] = []
        self._cues: list[Cue] = []

    def narrate(self, moments: Sequence[Moment]) -> list[Cue]:
        waiting = sorted(moments, key=lambda moment: (moment.start, list(_MEMORY).index(moment.kind)))
        while waiting:
            moment = waiting.pop(0)
            claim = self._news(moment)
            if claim is None or (self._busy_until > moment.end + 0.3 and not self._essential(moment, claim)):
                continue
            told = [moment]
            if waiting and self._shares(waiting[0], moment, claim):
                told.append(waiting.pop(0))
            self._say(told, claim)
            # What else a person does is said too, if there is time before anything else happens.
            for moment in told:
                rest = [other for other in moment.claims if other.seen_by_model and not other.mere_presence]
                if rest and (not waiting or waiting[0].start > self._busy_until + 1):
                    waiting.insert(0, replace(moment, start=told[-1].start, claims=rest))
        return self._cues

    def _news(self, moment: Moment) -> Claim | None:
        for claim in moment.claims:
            last = self._said_at.get(self._topic(moment, claim), -math.inf)
            if moment.kind == "scene" and self._cues and _words(claim.text) <= _words(self._cues[-1].text):
                continue
            if claim.mere_presence and moment.track is not None:
                last = self._mentioned_at.get(self._seen[moment.track].person.id, -math.inf)
            if moment.start - last > _MEMORY[moment.kind] and not self._to_self(moment, claim):
                return claim
        return None

    def _topic(self, moment: Moment, claim: Claim) -> tuple[str, ...]:
        tracks = [moment.track, moment.other if OTHER in claim.text else None]
        what = claim.text if moment.track is None else claim.gist or claim.text
        return what, *(self._seen[track].person.id for track in tracks if track is not None)

    def _to_self(self, moment: Moment, claim: Claim) -> bool:
        """A cast can give two heads in one frame the same name."""
        people = self._topic(moment, claim)[1:]
        return len(set(people)) < len(people)

    def _essential(self, moment: Moment, claim: Claim) -> bool:
        newcomer = moment.track is not None and self._seen[moment.track].person.id not in self._mentioned_at
        return moment.kind == "title" or (newcomer and not claim.mere_presence and moment.end - moment.start > 1.5)

    def _shares(self, other: Moment, moment: Moment, claim: Claim) -> bool:
        """Whether two people do the same thing at once, or do it to each other."""
        together = min(moment.end, other.end) - other.start > 0.6 * (max(moment.end, other.end) - moment.start)
        if other.track is None or moment.track is None or not together:
            return False
        if OTHER in claim.text and (other.track, other.other) != (moment.other, moment.track):
            return False
        theirs = self._news(other)
        two_people = self._seen[other.track].person is not self._seen[moment.track].person
        return two_people and theirs is not None and theirs.text == claim.text

    def _say(self, told: list[Moment], claim: Claim) -> None:
        start, end = round(told[-1].start, 3), round(min(moment.end for moment in told), 3)
        subjects = [self._seen[moment.track] for moment in told if moment.track is not None]
        predicate, gist = (
            text.replace(OTHER, "each other") if len(told) > 1 else text for text in (claim.text, claim.gist)
        )
        other = self._seen[told[0].other or 0] if OTHER in predicate else None
        recent = bool(self._cues) and start - self._cues[-1].end <= PRONOUN_REACH
        before = tuple(self._numbers[seen.track] for seen in self._before)

        def worded(text: str, pronouns: bool) -> Sentence:
            def refers_back(seen: Seen) -> bool:
                return pronouns and self._refers_back(self._numbers[seen.track], start, end, before)

            return compose(subjects, text, other, self._before, refers_back)

        sentence = worded(predicate, recent)
        self._busy_until = min(max(self._busy_until, start) + speaking_time(sentence.text), end + _LONGEST_OVERRUN)
        # A pronoun can't lean on a sentence that the listener never heard.
        heard = recent and self._cues[-1].spoken is not None
        wordings = [worded(text, heard) for text in (predicate, gist) if text]
        (text, mentions), spoken = self._fitted(wordings, (start, end)) or (sentence, None)
        words = words_of(text, start, end)
        confidence = round(min(1 / (1 + math.exp(-claim.odds)), 0.99), 2)
        number = len(self._cues) + 1
        self._cues.append(Cue(f"c{number}", start, end, text, None, confidence, {}, words, mentions, spoken))
        self._before = [*subjects, *filter(None, [other])]
        if claim.gist in POSTURES:  # once somebody has stood up, sitting is news again
            for posture, seen in product(POSTURES, subjects):
                self._said_at.pop((posture, seen.person.id), None)
        self._said_at |= {self._topic(moment, claim): moment.end for moment in told}
        self._mentioned_at |= {seen.person.id: end for seen in self._before}

    def _fitted(self, wordings: list[Sentence], seen: Span) -> tuple[Sentence, Span] | None:
        for sentence in wordings:
            if spoken := self._gaps.take(sentence.text, seen):
                return sentence, spoken
        return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
