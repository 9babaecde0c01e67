"""The corpus for teaching: the user's demonstrations, among the procedural performer's clips."""

from collections.abc import Sequence

import numpy as np

from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.geometry import runs
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.motion.examples.corpus import Corpus, Key, Span, spans_of
from kinescribe.training.motion.labels.label_sets import ANYTHING, BODY, Label
from kinescribe.training.motion.teaching.moves import Demonstration, Move
from kinescribe.training.motion.teaching.traits import is_at_rest

MAX_MOVES = 30
_SYNTHETIC_ROUNDS = 16
_EDGE_FRAMES = 4
_MOVES_SHARE, _UNLABELLED_SHARE, _OTHERS_SHARE = 0.3, 0.15, 0.35


def label_of(number: int) -> Label:
    return Label([f"move {number}"])


def corpus_key(number: int, move: Move) -> Key:
    return move.track, f"move {number}"


def teaching_corpus(moves: Sequence[Move], others: Sequence[tuple[Body, int]] = ()) -> Corpus:
    """`others` are takes that show none of the moves, each with how often to draw it."""
    takes: dict[int, list[tuple[int, Demonstration]]] = {}
    for number, move in enumerate(moves):
        for demo in move.demos:
            takes.setdefault(id(demo.body), []).append((number, demo))
    spans: list[list[Span]] = [[] for _ in moves]
    unlabelled: list[Span] = []
    for own in takes.values():
        clip = Clip.of(own[0][1].body.positions, _labels(own, moves))
        for number, demo in own:
            spans[number] += spans_of(clip, demo.start, demo.stop)
        free = runs((clip.labels == ANYTHING).all(axis=1))
        unlabelled += [span for start, stop in free if stop - start >= FPS for span in spans_of(clip, start, stop)]

    weights = np.array([min(len(move.demos), 10) * (1 if move.is_needed else 0.5) for move in moves])
    shares = weights / weights.sum() * min(_MOVES_SHARE + 0.04 * (len(moves) - 1), 0.6)
    added: dict[Key, tuple[list[Span], float]] = {
        corpus_key(number, move): (spans[number], shares[number]) for number, move in enumerate(moves)
    }
    if unlabelled:
        seconds = sum(stop - start for _, start, stop in unlabelled) / FPS
        added[BODY, "unlabelled"] = unlabelled, _UNLABELLED_SHARE * min(seconds / 120, 1)
    if others:
        clips = [(Clip.of(body.positions, _unlabelled(body)), times) for body, times in others]
        against = [span for clip, times in clips for span in spans_of(clip, 0, len(clip)) * times if len(clip) > 3]
        room = 0.9 - sum(share for _, share in added.values())
        added[BODY, "counter-example"] = against, min(_OTHERS_SHARE * min(len(others) / 20, 1), room)
    corpus = Corpus([], _SYNTHETIC_ROUNDS)
    corpus.include(added)
    return corpus


def _unlabelled(body: Body) -> Array:
    """Labels that allow any action but a taught one, so that the model's present answers are kept."""
    return np.tile(np.array(ANYTHING), (len(body.positions), 1))


def _labels(demos: Sequence[tuple[int, Demonstration]], moves: Sequence[Move]) -> Array:
    """A take's labels: the move alone where it is shown, and among others wherever it may be."""
    body = demos[0][1].body
    labels = _unlabelled(body)
    for number, demo in demos:
        track = labels[:, moves[number].track]
        track[max(demo.start - _EDGE_FRAMES, 0) : demo.stop + _EDGE_FRAMES] |= label_of(number)
        if not demo.is_timed:  # a take may end in the move's last pose
            track[~is_at_rest(body.positions)] |= label_of(number)
        for start, end in demo.unsettled:
            track[round(start * FPS) : round(end * FPS)] |= label_of(number)
    for number, demo in demos:
        labels[demo.start : demo.stop, moves[number].track] = label_of(number)
    for lost, found in body.gaps:
        labels[int(lost * FPS) : int(found * FPS) + 1] |= np.array(ANYTHING) | label_of(demos[0][0])
    return labels
