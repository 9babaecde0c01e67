"""The claims that SigLIP 2 proposes, and its check of those that the small model proposes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import expit

from kinescribe.film.media.boxes import Floats
from kinescribe.film.networks.matcher import SCALE, Matcher, unit
from kinescribe.film.perceive.picture.claims import Claim, Sort
from kinescribe.film.perceive.picture.clauses import Clause
from kinescribe.film.perceive.picture.phrases.books import Phrase, prompts_for
from kinescribe.film.perceive.picture.phrases.ranking import ranking
from kinescribe.film.perceive.picture.sights import Sight

SPEECH = ("talk", "speak", "sing", "shout", "argue", "whisper")
_SAID_AS = {"discuss": "talk", "speak": "talk", "converse": "talk", "chat": "talk", "explain": "talk"}
"""What is said can't be seen."""
_LEAST_DOING, _LEAST_SUBJECT, _LEAST_EXPRESSION, _MOST_DOINGS = 0.08, 0.25, 0.55, 3
_USUAL_FACE = np.array([-1.9, 0.7, -0.2, 0.2, 0, -1.7, 1, 0.5, 0.1, -0.7, 0.8, 1.3])
"""Each expression's mean log odds on the calibration clips' faces. Without them, a smile loses to anything."""
_NEW_SUBJECT = 0.5
"""The book of subjects is sparse, so its share flatters a phrase from outside."""
_ADDS = 1.0
"""The log odds by which a phrase must fit better than its verb alone, for its other words to be said."""


def proposed(sight: Sight) -> list[Claim]:
    doings, best = ranking("doings"), dict[int, tuple[Phrase, float]]()
    for track in sight.bodies or [None]:
        for phrase, share in doings.best(sight.of(track), _LEAST_DOING):
            best[phrase.line] = max(best.get(phrase.line, (phrase, 0)), (phrase, share), key=lambda one: one[1])
    claims = [
        Claim(_sort_of(phrase.verb), "", phrase.verb, phrase.rest, share, is_optional=phrase.verb in _standing_alone())
        for phrase, share in sorted(best.values(), key=lambda one: -one[1])[:_MOST_DOINGS]
    ]
    subjects = ranking("subjects").best(sight.whole, _LEAST_SUBJECT)
    things = [Claim("subject", *phrase[2:], share, is_shared=bool(sight.bodies)) for phrase, share in subjects]
    return [*claims, *things, *_expressions(sight)]


def _expressions(sight: Sight) -> Iterator[Claim]:
    """Those that hold at both moments. A face passes through many shapes while it speaks."""
    expressions = replace(ranking("expressions"), usual=_USUAL_FACE)
    for track, (first, second) in sight.faces.items():
        for phrase, share in expressions.best(first, _LEAST_EXPRESSION):
            if (again := expressions.share_of_line(second, phrase.line)) > _LEAST_EXPRESSION:
                yield Claim("expression", "", phrase.verb, phrase.rest, min(share, again), [track])


def _sort_of(verb: str) -> Sort:
    return "speech" if verb in SPEECH else "doing"


@cache
def _standing_alone() -> set[str]:
    return {phrase.verb for phrase in ranking("doings").phrases if phrase.is_said and not phrase.rest}


class Checker:
    """Weighs any phrase against the books' own."""

    def __init__(self, matcher: Matcher) -> None:
        self.embedded = cache(lambda *clause: unit(matcher.phrases(prompts_for(*clause)[:2]).mean(0)))

    def merged(self, clause: Clause, claims: list[Claim], sight: Sight) -> Claim:
        """The one among the claims that says the same, or else a new one, which is added to them."""
        subject, verb, rest = clause
        if verb in _SAID_AS and not subject:
            verb, rest = _SAID_AS[verb], rest * ("phone" in rest or rest == "to someone")
        for claim in claims:
            if _agrees(claim, Clause(subject, verb, rest)):
                return claim
        claims.append(self._subject(clause, sight) if subject else self._doing(verb, rest, sight))
        return claims[-1]

    def _doing(self, verb: str, rest: str, sight: Sight) -> Claim:
        doings, pictures = ranking("doings"), [sight.of(track) for track in sight.bodies or [None]]
        picture = max(pictures, key=lambda one: one @ self.embedded("", verb, rest))
        is_optional = verb in _standing_alone()
        if rest and is_optional and self._gain(picture, "", verb, rest) < _ADDS:
            rest = ""
        share = doings.share_of_other(picture, self.embedded("", verb, rest))
        if noun := re.search(r"\b(an?|the) .+", rest):
            # A thing that the book lacks lifts any phrase that has it, so the verb must beat mere nearness too.
            gain = SCALE * picture @ (self.embedded("", verb, rest) - self.embedded("", "stand", f"near {noun[0]}"))
            share = min(share, float(expit(gain - _ADDS)))
        if is_optional:
            share = max(
                share, doings.shares(picture)[[one.verb == verb and one.is_said for one in doings.phrases]].sum()
            )
        return Claim(_sort_of(verb), "", verb, rest, float(share), is_optional=is_optional)

    def _subject(self, clause: Clause, sight: Sight) -> Claim:
        if clause.verb and self._gain(sight.whole, *clause) < 0:
            clause = Clause(clause.subject, "", "")
        # It must beat the places too, or any setting would pass for a thing.
        shares = (ranking(book).share_of_other(sight.whole, self.embedded(*clause)) for book in ("subjects", "places"))
        return Claim("subject", *clause, min(shares) * _NEW_SUBJECT)

    def _gain(self, picture: Floats, subject: str, verb: str, rest: str) -> float:
        plain = self.embedded(subject, "", "") if subject else self.embedded("", verb, "")
        return float(SCALE * picture @ (self.embedded(subject, verb, rest) - plain))


def _agrees(claim: Claim, clause: Clause) -> bool:
    if clause.subject or claim.sort == "subject":
        return claim.subject.split()[-1:] == clause.subject.split()[-1:]
    verbs = {_SAID_AS.get(verb, verb) for verb in (claim.verb, clause.verb)}
    return len(verbs) == 1 and (claim.is_optional or claim.rest.split()[-1:] == clause.rest.split()[-1:])
