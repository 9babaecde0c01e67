"""Describe a canonical body as timed cues."""

import math
from collections.abc import Callable

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from kinescribe.description import Cue, Facts, Mention, Person, Word
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.model.files import model_for
from kinescribe.motion.model.grammar import NOISE, SUBJECT
from kinescribe.motion.model.networks import AnyModel, Model
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.decoding import timed_words
from kinescribe.motion.text.statements import Statement, Statements, recognised, usable_stretches

ALONE = Person("p1", " ".join(SUBJECT))
_NOISE = [(word, number / (len(NOISE) + 1)) for number, word in enumerate(NOISE)]


FramesAt = Callable[[Array], Array]
"""Seconds to the nearest frames, as the user's file numbers them."""


def _own_frames(seconds: Array) -> Array:
    return np.round(seconds * FPS)


def describe_body(
    body: Body,
    model: AnyModel,
    start: float = 0,
    end: float = math.inf,
    who: Person = ALONE,
    frames_at: FramesAt = _own_frames,
) -> list[Cue]:
    """Cues for the time from `start` to `end`, leaving out gaps in the capture."""
    return cues_of(statements_of(body, model, start, end), end, who, frames_at)


def statements_of(body: Body, model: AnyModel, start: float = 0, end: float = math.inf) -> Statements:
    frames, model = body.frames, model_for(body.depth_is_known, model)
    return [
        (int(frames[first]), statement)
        for first, stop in usable_stretches(body, start, end)
        for statement in _statements(slice(first, stop), body, model)
    ]


def cues_of(
    said: Statements, end: float = math.inf, who: Person = ALONE, frames_at: FramesAt = _own_frames
) -> list[Cue]:
    return [_timed_cue(f"c{number}", one, first, end, who, frames_at) for number, (first, one) in enumerate(said, 1)]


def _statements(rows: slice, body: Body, model: AnyModel) -> list[Statement]:
    if isinstance(model, Model):
        return recognised(rows, body, model)
    from kinescribe.motion.text.captioning.attended import attended  # its stemmer is slow to import

    return attended(body.positions[rows], body, model)


def _timed_cue(name: str, statement: Statement, first: int, end: float, who: Person, frames_at: FramesAt) -> Cue:
    segment, measured = statement.segment, statement.measured
    begins, ends = (round(min((first + frame) / FPS, end), 3) for frame in (segment.start, segment.stop))
    best = statement.candidates[0]
    predicate = list(zip(best.tokens[:-1], best.shares.tolist(), strict=False))[len(SUBJECT) :]
    tokens = _NOISE if segment.noise else _with_clauses([(who.label, 0.0), *predicate], statement)
    words, facts = timed_words(tokens, measured.phrases, begins, ends), measured.facts.copy()
    if statement.moment:
        facts[statement.moment[0]] = int(frames_at(np.array((first + statement.moment[1]) / FPS)))
    cue = cue_of(name, segment, begins, ends, words, facts, who)
    # A repetition may begin a moment before the network's segment does.
    times = (np.clip(np.add((one.start, one.end), first / FPS), begins, ends).round(3) for one in statement.repetitions)
    timed = zip(statement.repetitions, times, strict=True)
    cue.repetitions = [replace(one, start=own.item(0), end=own.item(1)) for one, own in timed] or UNSET
    return cue


def _with_clauses(tokens: list[tuple[str, float]], statement: Statement) -> list[tuple[str, float]]:
    """The decoder's tokens come before the first clause, and each clause's words lie within its event."""
    if not statement.clauses:
        return tokens
    starts = np.maximum.accumulate([start for _, start, _ in statement.clauses]).tolist()
    timed = [(token, share * starts[0]) for token, share in tokens]
    for (words, _, end), start, following in zip(statement.clauses, starts, [*starts[1:], 1], strict=True):
        timed += [(words, start), ("", max(min(end, following), start))]
    return timed


def cue_of(name: str, segment: Segment, start: float, end: float, words: list[Word], facts: Facts, who: Person) -> Cue:
    return Cue(
        id=name,
        start=start,
        end=end,
        text=" ".join(word.text for word in words),
        action=str(segment.action),
        confidence=min(round(segment.confidence, 2), 0.99),  # never certain
        facts=facts,
        words=words,
        mentions=[] if segment.noise else [Mention((0, len(who.label)), who.id, "label")],
    )
