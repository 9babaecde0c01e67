"""Statements from a sentence model: a phrase of its caption each, timed by attention (Radouane et al., eq. 13)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES
from kinescribe.motion.body import Body
from kinescribe.motion.caption import Caption
from kinescribe.motion.captioning.clauses import Predicate, predicates
from kinescribe.motion.captioning.limbs import with_side
from kinescribe.motion.captioning.search import written_captions
from kinescribe.motion.facts import Measured, measure
from kinescribe.motion.features import STRIDE
from kinescribe.motion.geometry import length, per_second, runs, smoothed
from kinescribe.motion.grammar import END, SUBJECT, sentences
from kinescribe.motion.joints import FPS, Array
from kinescribe.motion.measures.checks import is_possible
from kinescribe.motion.measures.posture import is_noise, is_still
from kinescribe.motion.measures.sides import acting_side
from kinescribe.motion.model import SentenceModel
from kinescribe.motion.reticence import may_be_named, withheld
from kinescribe.motion.segments import Segment
from kinescribe.motion.statements import Statement
from kinescribe.motion.wording import Reading

_SHORTEST_SECONDS = 0.4  # anything briefer is a moment of something else
_ECHO_SHARE = 0.8


def attended(positions: Array, body: Body, model: SentenceModel) -> list[Statement]:
    """In order of start. A take longer than those that the model learnt from is captioned a piece at a time."""
    noise = is_noise(positions)
    statements = [_nameless(positions, Segment(start, stop, OTHER, noise=True), body) for start, stop in runs(noise)]
    for start, stop in runs(~noise):
        for piece in _pieces(positions, start, stop, max(model.settings.longest_take * STRIDE, 2 * FPS)):
            found = _without_echoes(_of_piece(positions, piece, body, model))
            statements += found or [_nameless(positions, piece, body)]
    return sorted(statements, key=lambda statement: statement.segment.start)


def _pieces(positions: Array, start: int, stop: int, longest: int) -> list[Segment]:
    """Cut where the body is quietest."""
    edges = [start]
    while stop - edges[-1] > longest:
        earliest, latest = edges[-1] + longest // 2, min(edges[-1] + longest, stop - longest // 4)
        bustle = smoothed(length(per_second(positions[earliest:latest])).mean(axis=1), 0.2)
        edges.append(earliest + int(bustle.argmin()))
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
            shares = _shares(caption, list(indices), segment.start - piece.start, segment)
            yield Statement(segment, measured, [Reading((*SUBJECT, *words, END), shares, None, 0)])


def _could_be(positions: Array, piece: Segment, segment: Segment) -> bool:
    """Attention can be off the mark, so an action that the piece as a whole allows is let through."""
    if segment.action not in POSTURE_NAMES and is_still(positions[piece.frames]):
        return False
    return any(is_possible(positions[where.frames_with_margin], segment.action) for where in (segment, piece))


def _with_true_side(positions: Array, segment: Segment, predicate: Predicate) -> tuple[Measured, Predicate]:
    action = ACTIONS.get(segment.action)
    if not (action and action.part and (side := acting_side(positions[segment.frames_with_margin], action.name))):
        return Measured(), predicate
    return Measured({"part": action.part, "side": side}), with_side(predicate, action.part, side)


def _without_echoes(statements: Iterable[Statement]) -> list[Statement]:
    """A decoder that is stuck names one action again and again, while it looks at the same frames."""
    kept: list[Statement] = []
    for statement in statements:
        if not any(_is_echo(statement.segment, earlier.segment) for earlier in kept):
            kept.append(statement)
    return kept


def _is_echo(segment: Segment, earlier: Segment) -> bool:
    shared = min(segment.stop, earlier.stop) - max(segment.start, earlier.start)
    return segment.action == earlier.action and shared >= _ECHO_SHARE * (segment.stop - segment.start)


def _shares(caption: Caption, indices: list[int], offset: int, segment: Segment) -> Array:
    """Words are said in order, though only recurrent attention moves that way."""
    frames = (caption.positions[indices] + 0.5) * STRIDE - offset
    shares = np.maximum.accumulate(frames / (segment.stop - segment.start)).clip(0, 1)
    return np.concatenate([[0, shares[0] / 2], shares, [1]])


def _nameless(positions: Array, piece: Segment, body: Body) -> Statement:
    measured = withheld(measure(positions, replace(piece, action=OTHER), None, body.leg_metres, body.seen), OTHER, body)
    (sentence,) = sentences(None, measured.phrases)
    return Statement(piece, measured, [Reading(sentence, np.linspace(0, 1, len(sentence)), None, 0)])
