"""Statements: each segment with its measurements and its possible sentences, before their words are timed."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from kinescribe.description import Repetition
from kinescribe.motion.actions import OTHER, definition_of, is_rest
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.moments import Moment, moment_in
from kinescribe.motion.model.grammar import SUBJECT
from kinescribe.motion.model.networks import Model
from kinescribe.motion.recognise.facts import Measured, measure
from kinescribe.motion.recognise.one_action import as_a_clip
from kinescribe.motion.recognise.partial_capture import may_be_named, withheld, without_depth
from kinescribe.motion.recognise.recogniser import recognise
from kinescribe.motion.recognise.repetitions import measured_repetitions
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.decoding import Candidate, SentencePlan, candidates
from kinescribe.motion.text.measured import Clause, means, movement, while_at_rest


@dataclass(frozen=True)
class Statement:
    segment: Segment
    measured: Measured
    candidates: list[Candidate]
    """The likeliest first. Each opens with the grammar's subject."""
    clauses: list[Clause] = field(default_factory=list)
    """Measured words that end the sentence. They are timed by their events, and not by the decoder."""
    moment: tuple[Moment, int] | None = None
    """An impact or a release, and its frame in the stretch."""
    repetitions: list[Repetition] = field(default_factory=list)
    """Timed from the start of the stretch."""


Statements = list[tuple[int, Statement]]
"""Statements, each with the first frame of its stretch."""


def usable_stretches(body: Body, start: float = 0, end: float = math.inf) -> list[tuple[int, int]]:
    """The body's rows from `start` to `end` seconds, leaving out gaps in the capture."""
    times = body.frames / FPS
    usable = (times >= start) & (times < end)
    for lost, found in body.gaps:
        usable &= (times < lost) | (times > found)
    return [(first, stop) for first, stop in runs(usable) if stop - first > 1]


def recognised(rows: slice, body: Body, model: Model) -> list[Statement]:
    """The statements for a stretch of the body's rows, from a model with a frame head."""
    positions, points = np.asfortranarray(body.positions[rows]), None if body.points is None else body.points[rows]
    loops = body.loops and len(positions) == len(body.positions)
    encoding = as_a_clip(model.encode(positions), model)
    encoding = encoding if body.depth_is_known else without_depth(encoding, model)
    found = recognise(
        positions, encoding, model, partial(may_be_named, body=body, is_calibrated=model.settings.for_pictures), loops
    )
    carried = _carried_by_gaits(found)
    segments = [segment for segment in found if segment not in carried.values()]
    measured = partial(measure, positions, leg_metres=body.leg_metres, seen=body.seen, floor=body.floor)
    measures = [
        withheld(measured(one, model.actions.get(one.action)), one.action, body, positions[one.frames])
        for one in segments
    ]
    plans = [
        SentencePlan.of(segment, positions, encoding.states, measured.phrases)
        for segment, measured in zip(segments, measures, strict=True)
    ]
    is_alone = all(is_rest(segment.action) for segment in segments)
    statements = []
    for segment, measures_of, options in zip(segments, measures, candidates(plans, model), strict=True):
        if arms := carried.get(segment):
            measures_of.facts["meanwhile"] = arms.action
            clauses = [(f", {definition_of(arms.action).meanwhile}", 0.6, 1.0)]
        else:
            clauses = measured_clauses(positions[segment.frames], segment, body, is_alone)
        repetitions, of_the_gait = measured_repetitions(positions, points, segment, measures_of, body)
        measures_of.facts.update(of_the_gait)
        statement = Statement(segment, measures_of, options, clauses, repetitions=repetitions)
        statements.append(_completed(statement, positions, body))
    return statements


def _carried_by_gaits(segments: list[Segment]) -> dict[Segment, Segment]:
    """For each gait, what the arms keep up through most of it and little longer, such as aiming."""
    held = [one for one in segments if definition_of(one.action).meanwhile]
    return {
        gait: arms
        for gait in (segments if held else ())
        if definition_of(gait.action).family == "gait"
        for arms in held
        if min(gait.stop, arms.stop) - max(gait.start, arms.start)
        > 0.6 * (max(gait.stop, arms.stop) - min(gait.start, arms.start))
    }


def measured_clauses(frames: Array, segment: Segment, body: Body, is_alone: bool) -> list[Clause]:
    """What geometry adds: all of a nameless movement, the means of a vague one, and any stir of a body at rest."""
    known = definition_of(segment.action)
    if segment.noise:
        return []
    if segment.action == OTHER:
        return movement(frames, body)
    if is_rest(segment.action):
        return while_at_rest(frames, body, is_alone, known.is_stance)
    return means(frames, body) if known.is_vague else []


def _completed(statement: Statement, positions: Array, body: Body) -> Statement:
    """The statement with its moment. Clauses of a nameless movement stand in for all of the grammar's predicate."""
    segment, measured = statement.segment, statement.measured
    if segment.action == OTHER and statement.clauses:
        predicate = {token for one in statement.candidates for token in one.tokens[len(SUBJECT) : -1]}
        return replace(statement, measured=Measured(measured.facts, dict.fromkeys(predicate, "")))
    margin = segment.frames_with_margin
    if body.depth_is_known and (moment := moment_in(positions[margin], segment.action)):
        frame = min(max(margin.start + moment[1], segment.start), segment.stop - 1)
        return replace(statement, moment=(moment[0], frame))
    return statement
