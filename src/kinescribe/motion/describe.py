"""A canonical body in, timed cues out."""

import math

from kinescribe.description import Cue, Facts, Mention, Person, Word
from kinescribe.motion.body import Body
from kinescribe.motion.grammar import NOISE, SUBJECT
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.model import AnyModel, Model
from kinescribe.motion.segments import Segment
from kinescribe.motion.statements import Statement, Statements, recognised, usable_stretches
from kinescribe.motion.wording import timed_words

ALONE = Person("p1", " ".join(SUBJECT))
_NOISE = [(word, number / (len(NOISE) + 1)) for number, word in enumerate(NOISE)]


def describe_body(
    body: Body, model: AnyModel, start: float = 0, end: float = math.inf, who: Person = ALONE
) -> list[Cue]:
    """Cues for the time from `start` to `end`, leaving out gaps in the capture."""
    return cues_of(statements_of(body, model, start, end), end, who)


def statements_of(body: Body, model: AnyModel, start: float = 0, end: float = math.inf) -> Statements:
    return [
        (first, statement)
        for first, stop in usable_stretches(body, start, end)
        for statement in _statements(body.positions[first:stop], body, model)
    ]


def cues_of(said: Statements, end: float = math.inf, who: Person = ALONE) -> list[Cue]:
    return [_timed_cue(f"c{number}", one, first, end, who) for number, (first, one) in enumerate(said, 1)]


def _statements(positions: Array, body: Body, model: AnyModel) -> list[Statement]:
    if isinstance(model, Model):
        return recognised(positions, body, model)
    from kinescribe.motion.captioning.attended import attended  # its stemmer is slow to import

    return attended(positions, body, model)


def _timed_cue(name: str, statement: Statement, first: int, end: float, who: Person) -> Cue:
    segment, measured = statement.segment, statement.measured
    begins, ends = (round(min((first + frame) / FPS, end), 3) for frame in (segment.start, segment.stop))
    tokens = _NOISE if segment.noise else [(who.label, 0.0), *statement.readings[0].timed_tokens[len(SUBJECT) :]]
    words = timed_words(tokens, measured.phrases, begins, ends)
    return cue_of(name, segment, begins, ends, words, measured.facts, who)


def cue_of(name: str, segment: Segment, start: float, end: float, words: list[Word], facts: Facts, who: Person) -> Cue:
    return Cue(
        id=name,
        start=start,
        end=end,
        text=" ".join(word.text for word in words),
        action=segment.action,
        confidence=min(round(segment.confidence, 2), 0.99),  # never certain
        facts=facts,
        words=words,
        mentions=[] if segment.noise else [Mention((0, len(who.label)), who.id, "label")],
    )
