"""Statements from a sentence model: a phrase of its caption each, timed by attention (Radouane et al., eq. 13)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.features import STRIDE
from kinescribe.motion.kinematics.geometry import length, per_second, runs, smoothed
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.measures.checks import is_possible
from kinescribe.motion.measures.posture import is_noise, is_still
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.model.grammar import END, SUBJECT, sentences
from kinescribe.motion.model.networks import SentenceModel
from kinescribe.motion.recognise.facts import Measured, measure
from kinescribe.motion.recognise.partial_capture import may_be_named, withheld
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning.clauses import Predicate, predicates
from kinescribe.motion.text.captioning.limbs import with_side
from kinescribe.motion.text.captioning.search import written_captions
from kinescribe.motion.text.decoding import Candidate
from kinescribe.motion.text.statements import Statement, measured_clauses

_SHORTEST_SECONDS = 0.4  # anything briefer is a moment of something else
_REPEAT_SHARE = 0.8


def attended(positions: Array, body: Body, model: SentenceModel) -> list[Statement]:
    """A stretch's statements, in order. One longer than the model's training takes is captioned in pieces."""
    noise = is_noise(positions)
    statements = [_nameless(positions, Segment(start, stop, OTHER, noise=True), body) for start, stop in runs(noise)]
    for start, stop in runs(~noise):
        for piece in _pieces(positions, start, stop, max(model.settings.longest_take * STRIDE, 2 * FPS)):
            found = _without_repeats(_of_piece(positions, piece, body, model))
            statements += found or [_nameless(positions, piece, body)]
    return sorted(statements, key=lambda statement: statement.segment.start)


def _pieces(positions: Array, start: int, stop: int, longest: int) -> list[Segment]:
    """Pieces of at most `longest` frames, cut where the body moves least."""
    edges = [start]
    while stop - edges[-1] > longest:
        earliest, latest = edges[-1] + longest // 2, min(edges[-1] + longest, stop - longest // 4)
        speed = smoothed(length(per_second(positions[earliest:latest])).mean(axis=1), 0.2)
        edges.append(earliest + int(speed.argmin()))
    return [Segment(first, last, OTHER) for first, last in pairwise([*edges, stop])]


def _of_piece(positions: Array, piece: Segment, body: Body, model: SentenceModel) -> Iterator[Statement]:
    if piece.stop - piece.start < _SHORTEST_SECONDS * FPS:
        return
    (caption,) = written_captions(positions[piece.frames], model, 1)
    if not caption.phrases:
        return
    for phrase, predicate in zip(caption.phrases, predicates(caption.words, caption.phrases), strict=True):
        windows = caption.windows[phrase.first : phrase.stop] * STRIDE + piece.start
        stop = min(max(int(windows.max()), piece.start + 2), piece.stop)
        known = ACTIONS.get(phrase.action)
        arms_only = known is not None and known.part in ("hand", "arm")
        segment = Segment(min(int(windows.min()), stop - 2), stop, phrase.action, arms_only, (), caption.confidence)
        if _could_be(positions, piece, segment) and may_be_named(segment, body):
            measured, corrected = _with_true_side(positions, segment, predicate)
            words, indices = zip(*corrected, strict=True)
            if not body.sides_are_known:
                if re.search("left|right|clockwise", " ".join(words)):
                    continue
                measured = withheld(measured, segment.action, body, positions[segment.frames])
            shares = _shares(caption, list(indices), segment.start - piece.start, segment)
            yield Statement(segment, measured, [Candidate((*SUBJECT, *words, END), shares, None, 0)])


def _could_be(positions: Array, piece: Segment, segment: Segment) -> bool:
    """Whether geometry allows the action, in its segment or in the whole piece, since attention may be off."""
    if segment.action not in POSTURE_NAMES and is_still(positions[piece.frames]):
        return False
    return any(is_possible(positions[where.frames_with_margin], segment.action) for where in (segment, piece))


def _with_true_side(positions: Array, segment: Segment, predicate: Predicate) -> tuple[Measured, Predicate]:
    action = ACTIONS.get(segment.action)
    if not (action and action.part and (side := acting_side(positions[segment.frames_with_margin], action.name))):
        return Measured(), predicate
    return Measured({"part": action.part, "side": side}), with_side(predicate, action.part, side)


def _without_repeats(statements: Iterable[Statement]) -> list[Statement]:
    """Drop repeats: a decoder that is stuck names one action again and again, at the same frames."""
    kept: list[Statement] = []
    for statement in statements:
        if not any(_is_repeat(statement.segment, earlier.segment) for earlier in kept):
            kept.append(statement)
    return kept


def _is_repeat(segment: Segment, earlier: Segment) -> bool:
    shared = min(segment.stop, earlier.stop) - max(segment.start, earlier.start)
    return segment.action == earlier.action and shared >= _REPEAT_SHARE * (segment.stop - segment.start)


def _shares(caption: Caption, indices: list[int], offset: int, segment: Segment) -> Array:
    """How far through the segment each token is said. They are forced into order, as attention may not be."""
    frames = (caption.positions[indices] + 0.5) * STRIDE - offset
    shares = np.maximum.accumulate(frames / (segment.stop - segment.start)).clip(0, 1)
    return np.concatenate([[0, shares[0] / 2], shares, [1]])


def _nameless(positions: Array, piece: Segment, body: Body) -> Statement:
    measured = measure(positions, replace(piece, action=OTHER), None, body.leg_metres, body.seen)
    measured = withheld(measured, OTHER, body, positions[piece.frames])
    if clauses := measured_clauses(positions[piece.frames], replace(piece, action=OTHER), body, is_alone=False):
        subject = Candidate((*SUBJECT, END), np.linspace(0, 1, len(SUBJECT) + 1), None, 0)
        return Statement(piece, Measured(measured.facts), [subject], clauses)
    (sentence,) = sentences(None, measured.phrases)
    return Statement(piece, measured, [Candidate(sentence, np.linspace(0, 1, len(sentence)), None, 0)])
